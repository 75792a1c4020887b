# yaml-language-server: $schema=../schema/ablate.schema.json
# Three changes, one at a time. Two threads should win, and the 4-bit weights should be incorrect.
# The workload and the policy are tiny, to suit a slow machine; the result says what they could miss.
name: ablation
engine:
  command: >-
    llama-server --port {port} --ctx-size 2048 --metrics
baseline:
  args: [--model, model.gguf, --threads, 1]
  env: {MKL_NUM_THREADS: 1}   # a build with Intel's BLAS would otherwise read prompts on every core
  weights: [model.gguf]
design: one-at-a-time
factors:
  two-threads: {args: [--threads, 2], env: {MKL_NUM_THREADS: 2}}
  flash-attn: {flag: --flash-attn, values: ["off"]}
  weights-4bit: {args: [--model, model-4bit.gguf], weights: [model-4bit.gguf]}
finalists: 1
workload:
  input_tokens: 48
  output_tokens: 24
  requests: 2
  warmup: 1
policy:
  min_scored_answers: 16
  max_pairs: 14
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
