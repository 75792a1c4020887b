# yaml-language-server: $schema=../schema/bisect.schema.json
# Put this at the root of a clone of llama.cpp, beside a model, and give --good and --bad.
name: llama.cpp
source: {repo: .}
build:
  command: |
    cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DLLAMA_USE_PREBUILT_UI=OFF \
      -DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_APP=OFF
    cmake --build build --target llama-server
  outputs: [build/bin/llama-server]
engine:
  command: build/bin/llama-server --port {port} --ctx-size 2048 --model model.gguf
  weights: [model.gguf]
workload: {input_tokens: 48, output_tokens: 24, requests: 2, warmup: 1}
policy: {min_scored_answers: 16}
checks: {canary_repeats: 1, canary_concurrency: 1, sampling_prompts: 0}
