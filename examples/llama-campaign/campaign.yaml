# yaml-language-server: $schema=../../schema/campaign.schema.json
# prepare.sh puts this beside its source and its model. The sizes are tiny, to suit a slow machine.
name: llama.cpp on the CPU
source: {repo: source, commit: HEAD}
build:
  command: |
    cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DGGML_NATIVE=ON -DGGML_CCACHE=OFF \
      -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_APP=OFF
    cmake --build build --target llama-server --parallel "$(nproc)"
  outputs: [build/bin/llama-server]
paths:
  allow: ["src/**", "ggml/src/**"]
  deny: ["**/CMakeLists.txt", "**/*.cmake"]
engine:
  command: >-
    build/bin/llama-server --model model.gguf --port {port} --ctx-size 1024 --threads 1
    --override-kv tokenizer.ggml.pre=str:smollm
  weights: [model.gguf]
rounds: {size: 2, max_wait: 10m}
submitters: {anyone: true}
workload: {input_tokens: 48, output_tokens: 24, requests: 2, warmup: 1}
policy:
  min_scored_answers: 16
  min_pairs: 4
  max_pairs: 14
  ceilings: {ttft_p99: 20s, itl_p99: 2s}
checks: {canary_repeats: 1, canary_concurrency: 1, sampling_prompts: 0}
