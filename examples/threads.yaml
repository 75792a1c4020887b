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
  env: {MKL_NUM_THREADS: 1}   # a build with Intel's BLAS would otherwise read prompts on every core
candidate:
  args: [--threads, 2]
  env: {MKL_NUM_THREADS: 2}
workload:
  input_tokens: 32   # short, since a second thread helps the answer far more than the prompt
  output_tokens: 32
  requests: 2
  warmup: 1
policy:
  min_scored_answers: 12
  max_pairs: 20
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
