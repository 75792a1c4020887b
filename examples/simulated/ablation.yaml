# yaml-language-server: $schema=../../schema/ablate.schema.json
# Simulated: a grid of a planted speed-up, a flag that does nothing, and a kernel that damages the output.
name: simulated-ablation
engine:
  command: >-
    paceproof simulate --port {port} --token-ms 4 --launch-noise 2%
factors:
  fused: {args: [--speedup, 1.3]}
  chunks: {flag: --tokens-per-chunk, values: [null, 2]}
  kv-4bit: {args: [--rounding, q4]}
workload:
  output_tokens: 48
  requests: 16
  concurrency: 8
checks:
  canary_repeats: 1
  sampling_prompts: 0
