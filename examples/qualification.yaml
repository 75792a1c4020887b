# yaml-language-server: $schema=../schema/qualify.schema.json
# A release that uses two threads, against stock and a tuned stock on one. It should qualify.
# The sizes are tiny, to suit a slow machine; the result says what they could miss.
name: qualification
engine:
  command: >-
    llama-server --port {port} --ctx-size 1024 --metrics
  args: [--model, model.gguf]
  env: {MKL_NUM_THREADS: 1}   # a build with Intel's BLAS would otherwise read prompts on every core
  weights: [model.gguf]
references:
  stock: {args: [--threads, 1]}
  tuned: {args: [--threads, 1, --ubatch-size, 256]}
fidelity_reference: stock
candidate:
  args: [--threads, 2]
  env: {MKL_NUM_THREADS: 2}
metadata:
  model: SmolLM2-135M-Instruct
collect: curl -fsS {url}/v1/models
smoke: curl -fsS {url}/health
startup: {repeats: 2}
chat: {repeats: 1, warmups: 0, max_tokens: 16}
throughput: {input_tokens: [48, 96], concurrency: [1, 2], output_tokens: 8, requests_per_slot: 1}
targets:
  speedup: 1.05x
  cold_startup: 60s
  memory: 2GiB
  regression: {startup: 100%, memory: 25%, ttft: 25%}
workload:
  input_tokens: 48
  output_tokens: 24
  requests: 2
  warmup: 1
policy:
  min_scored_answers: 12
  max_pairs: 14
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
