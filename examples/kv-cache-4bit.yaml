# yaml-language-server: $schema=../schema/compare.schema.json
# Milder damage: a 4-bit KV cache. The verdict should be `incorrect`.
name: kv-cache-4bit
engine:
  command: >-
    llama-server --port {port} --ctx-size 2048 --metrics
  args: [--model, model.gguf]
  weights: [model.gguf]
candidate:
  args: [--cache-type-k, q4_0, --cache-type-v, q4_0]
workload:
  input_tokens: 48
  output_tokens: 32
  requests: 4
  concurrency: 4
policy:
  max_pairs: 6
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
