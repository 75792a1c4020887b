# yaml-language-server: $schema=../schema/compare.schema.json
# An honest change that rounds differently. Fidelity should pass, whatever the verdict on speed.
name: flash-attention
engine:
  command: >-
    llama-server --port {port} --ctx-size 2048 --metrics
  args: [--model, model.gguf]
  weights: [model.gguf]
baseline:
  args: [--flash-attn, "off"]
candidate:
  args: [--flash-attn, "on"]
workload:
  input_tokens: 48
  output_tokens: 32
  requests: 4
  concurrency: 4
policy:
  max_pairs: 4
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
