# yaml-language-server: $schema=../../schema/tune.schema.json
# Simulated: two flags that help, one that does nothing, and one that damages the output.
name: simulated-tuning
engine:
  command: paceproof simulate --port {port} --token-ms 4 --launch-noise 2%
baseline:
  args: [--slots, 2]
factors:
  slots: {flag: --slots, range: [1, 8], step: x2}
  fused: {args: [--speedup, 1.3]}
  chunks: {flag: --tokens-per-chunk, values: [2, 3]}
  kv-4bit: {args: [--rounding, q4]}
max_launches: 30
workload: {output_tokens: 48, requests: 16, concurrency: 8}
checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off}
