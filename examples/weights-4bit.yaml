# yaml-language-server: $schema=../schema/compare.schema.json
# A change that damages the output: 4-bit weights against 8-bit. The verdict should be `incorrect`.
# To accept that loss on purpose, set `fidelity: lossy` in the policy.
name: weights-4bit
engine:
  command: >-
    llama-server --port {port} --ctx-size 2048 --metrics --threads 1
  env: {MKL_NUM_THREADS: 1}
baseline:
  args: [--model, model.gguf]
  weights: [model.gguf]
candidate:
  args: [--model, model-4bit.gguf]
  weights: [model-4bit.gguf]
workload:
  input_tokens: 48
  output_tokens: 8
  requests: 8
  concurrency: 2
  warmup: 0
policy:
  min_scored_answers: 32
  max_pairs: 10
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
  coverage: off
