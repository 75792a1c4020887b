# yaml-language-server: $schema=../../schema/compare.schema.json
# A worker's control run, unless it is given another. It shows that the host keeps time, and touches no GPU.
name: control
engine:
  command: paceproof simulate --port {port} --token-ms 10
workload:
  input_tokens: 64
  output_tokens: 32
  requests: 8
  concurrency: 4
policy:
  min_scored_answers: 8
checks:
  canary_repeats: 1
  sampling_prompts: 0
