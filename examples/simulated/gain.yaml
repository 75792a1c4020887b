# yaml-language-server: $schema=../../schema/compare.schema.json
# Simulated: a planted speed-up of 3 times, with honest rounding. The verdict should be `faster`.
name: simulated-gain
engine:
  command: >-
    paceproof simulate --port {port} --token-ms 4 --launch-noise 2%
candidate:
  args: [--speedup, 3, --rounding, honest]
workload:
  input_tokens: [128, 512]
  output_tokens: 48
  requests: 16
  concurrency: 8
checks:
  canary_repeats: 1
