# yaml-language-server: $schema=../../schema/qualify.schema.json
# Simulated: a build that is faster than both references, and pays for it in start-up time and memory.
name: simulated-qualification
engine:
  command: >-
    paceproof simulate --port {port} --ttft-ms 20 --token-ms 2 --launch-noise 2% --context-tokens 1024
references:
  stock: {}
  tuned: {args: [--speedup, 1.1]}
candidate:
  args: [--speedup, 1.5, --rounding, honest, --start-delay-ms, 300, --hold-memory-mb, 40]
targets:
  speedup: 1.2x
  regression: {startup: 200%, memory: 100%}
workload:
  input_tokens: [128, 512]
  output_tokens: 48
  requests: 16
  concurrency: 8
checks:
  canary_repeats: 1
