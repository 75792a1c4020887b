# yaml-language-server: $schema=../schema/compare.schema.json
# A real gain: two threads against one. The verdict should be `faster`.
# The workload and the policy are tiny, to suit a slow machine; the result says what they could miss.
name: threads
engine:
  command: >-
    llama-server --port {port} --ctx-size 2048 --metrics
  args: [--model, model.gguf]
  weights: [model.gguf]
baseline:
  args: [--threads, 1]
candidate:
  args: [--threads, 2]
workload:
  input_tokens: 48
  output_tokens: 24
  requests: 3
  warmup: 1
policy:
  min_scored_answers: 18
  max_pairs: 10
checks:
  canary_repeats: 1
