# yaml-language-server: $schema=../../schema/campaign.schema.json
# A contest on long agent traces. `paceproof demo agents` copies this folder, generates traces.parquet, makes source/ a git
# repository, and fills in where this host keeps Java and the simulator. For a real engine, replace source, build and engine.
name: Agent traces on the simulator
source: {repo: source, commit: HEAD}
build:
  command: "true"
  outputs: [engine.sh, kernels.flags, sampler.flags]
  toolchain: [/SIMULATOR_FOLDERS]
paths:
  allow: ["*.flags"]
engine:
  command: [sh, engine.sh, "{port}", SIMULATOR_COMMAND]
  start_timeout: 2m
rounds: {size: 2, max_wait: 1m, max_drift: 75%}
submitters: {anyone: true}
workload:
  dataset: traces.parquet   # each row has its tools, a temperature from 0.1 to 1, and a limit of up to 5,000 tokens
  tier_by: length
  input_tokens: [16384, 32768, 65536, 131072]
  rows_per_tier: 8
  concurrency: 32
policy:
  min_scored_answers: 32
  ceilings:
    tiers:
      "16384": {ttft_p99: 20s}
      "131072": {ttft_p99: 60s}
checks:
  coverage: off             # the traces are longer than anything that the pass would ask
