# yaml-language-server: $schema=../../schema/campaign.schema.json
# `paceproof demo campaign` copies this folder, and makes source/ a git repository.
name: The example engine
source: {repo: source, commit: HEAD}
build:
  command: make
  outputs: [engine]
  limits: {time: 5m, memory: 2GiB, disk: 1GiB}
paths:
  allow: ["src/**"]
  deny: [Makefile, src/http.c]
surface: grep -v '^//' src/engine.h
engine:
  command: ./engine {port}
  start_timeout: 20s
rounds: {size: 3, max_wait: 1m, max_drift: 75%}   # its launches take a tenth of a second, and so differ much
submitters: {anyone: true}
patches: {reveal: after_close, scan: true}
workload:
  input_tokens: [32, 96]
  output_tokens: 32
  requests: 8
  timeout: 30
policy:
  fidelity: exact   # its arithmetic is in whole numbers, so no honest change can move a token
  min_scored_answers: 24
  ceilings: {ttft_p99: 2000ms, itl_p99: 50ms}
checks:             # it has learnt nothing, and always decodes greedily
  canary_repeats: 1
  riders: 0
  sampling_prompts: 0
