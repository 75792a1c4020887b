# yaml-language-server: $schema=../schema/compare.schema.json
# A control: the baseline against itself. The verdict should be neither `faster` nor `incorrect`,
# and the interval shows how noisy this machine is.
name: against-itself
engine:
  command: >-
    llama-server --port {port} --ctx-size 2048 --metrics
  args: [--model, model.gguf]
  weights: [model.gguf]
workload:
  input_tokens: 48
  output_tokens: 32
  requests: 4
  concurrency: 4
policy:
  min_scored_answers: 24
  max_pairs: 8
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
