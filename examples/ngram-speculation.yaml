# yaml-language-server: $schema=../schema/compare.schema.json
# Speculative decoding from the text so far, with drafts short enough to be tried on short answers.
# Fidelity should pass, whatever the verdict on speed.
name: ngram-speculation
engine:
  command: >-
    llama-server --port {port} --ctx-size 2048 --metrics
  args: [--model, model.gguf]
  weights: [model.gguf]
candidate:
  args: [--spec-type, ngram-simple, --spec-ngram-simple-size-n, 2, --spec-ngram-simple-size-m, 4]
workload:
  input_tokens: 48
  output_tokens: 32
  requests: 4
  concurrency: 4
policy:
  max_pairs: 4
checks:
  canary_repeats: 1
  canary_concurrency: 1
  sampling_prompts: 0
