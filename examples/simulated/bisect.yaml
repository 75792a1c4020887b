# yaml-language-server: $schema=../../schema/bisect.schema.json
# Simulated: the fourth of six versions is slower by a fifth.
name: simulated-bisection
engine:
  command: paceproof simulate --port {port} --launch-noise 2%
versions:
  "1.0": {args: [--token-ms, 5]}
  "1.1": {args: [--token-ms, 5]}
  "1.2": {args: [--token-ms, 5]}
  "1.3": {args: [--token-ms, 6]}
  "1.4": {args: [--token-ms, 6]}
  "1.5": {args: [--token-ms, 6]}
workload: {output_tokens: 48, requests: 16, concurrency: 8}
checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off}
