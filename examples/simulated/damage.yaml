# yaml-language-server: $schema=../../schema/compare.schema.json
# Simulated: a larger speed-up, bought with the errors of 4-bit weights. The verdict should be `incorrect`.
name: simulated-damage
engine:
  command: >-
    paceproof simulate --port {port} --token-ms 4 --launch-noise 2%
candidate:
  args: [--speedup, 4, --rounding, q4]
workload:
  input_tokens: [128, 512]
  output_tokens: 48
  requests: 16
  concurrency: 8
checks:
  canary_repeats: 1
