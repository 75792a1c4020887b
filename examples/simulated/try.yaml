# yaml-language-server: $schema=../../schema/try.schema.json
# Simulated: try it with --candidate 'paceproof simulate --port {port} --token-ms 3'.
name: simulated-attempts
baseline:
  command: paceproof simulate --port {port} --token-ms 4
workload: {output_tokens: 48, requests: 16, concurrency: 8}
checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off}
