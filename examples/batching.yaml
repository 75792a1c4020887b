# yaml-language-server: $schema=../schema/compare.schema.json
# A real gain: reading a prompt in one batch, against a token at a time. The verdict should be `faster`.
# It needs only one core. The workload and the checks are tiny, to suit a slow machine; the result says what they could miss.
name: batching
engine:
  command: >-
    llama-server --port {port} --ctx-size 1024 --metrics --threads 1
  args: [--model, model.gguf]
  weights: [model.gguf]
  env: {MKL_NUM_THREADS: 1}   # a build with Intel's BLAS would otherwise read prompts on every core
baseline:
  args: [--ubatch-size, 1]
candidate:
  args: [--ubatch-size, 512]
workload:
  input_tokens: 96
  output_tokens: 4
  requests: 2
  warmup: 0   # the canaries have warmed it up
policy:
  min_scored_answers: 8
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
  coverage: off
