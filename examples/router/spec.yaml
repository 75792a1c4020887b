# yaml-language-server: $schema=../../schema/compare.schema.json
# Two llama.cpp servers behind nginx, against one. Run it beside model.gguf: paceproof compare spec.yaml
name: two-workers
engine:
  weights: [model.gguf]
baseline:
  command: llama-server -m model.gguf --port {port} --threads 1 --parallel 1 --metrics
candidate:
  before: sh write-nginx-conf.sh {cache_dir} {port} {port:a} {port:b}
  command: nginx -p {cache_dir} -c nginx.conf -e stderr
  commands:
    a: llama-server -m model.gguf --port {port:a} --threads 1 --parallel 1 --metrics
    b: llama-server -m model.gguf --port {port:b} --threads 1 --parallel 1 --metrics
  metrics: ["http://127.0.0.1:{port:a}/metrics", "http://127.0.0.1:{port:b}/metrics"]
workload: {input_tokens: 64, output_tokens: 16, requests: 8, concurrency: 2}
