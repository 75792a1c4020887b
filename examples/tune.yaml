# yaml-language-server: $schema=../schema/tune.schema.json
# With no factors, llama.cpp's built-in flags are searched. The sizes are tiny, to suit a slow machine.
name: tuning
engine:
  command: >-
    llama-server --port {port} --ctx-size 2048 --metrics
baseline:
  args: [--model, model.gguf, --threads, 1]
  weights: [model.gguf]
max_launches: 30
workload: {input_tokens: 48, output_tokens: 24, requests: 2, warmup: 1}
policy: {min_scored_answers: 16}
checks: {canary_repeats: 1, canary_concurrency: 1, sampling_prompts: 0}
