# yaml-language-server: $schema=paceproof.schema.json
# Edit the engine and the two sides, check with `paceproof compare FILE --dry-run`, then run without --dry-run.
name: my-change

engine:                        # what both sides share; {port} stands for a free port
  command: llama-server --model model.gguf --port {port} --metrics
  # command: vllm serve Qwen/Qwen3-0.6B --port {port}
  weights: [model.gguf]        # hashed into the evidence
  # sources: [../vllm/vllm]    # for an engine that changes while its executable does not

baseline:
  args: [--flash-attn, "off"]
candidate:
  args: [--flash-attn, "on"]
  # env: {MY_SWITCH: "1"}

workload:
  input_tokens: [128, 512]
  output_tokens: 64
  requests: 8
  concurrency: 2

policy:                        # these are the defaults
  min_gain: 1%
  tolerance: 5%                # a slowdown that does not matter
  min_pairs: 4
  max_pairs: 20
  fidelity: numerical          # or exact, or lossy
  # max_time: 2h
  # ceilings: {ttft_p99: 2000ms, itl_p99: 50ms}
