package dev.paceproof.simulator.dialects;

/** An engine to imitate. */
public enum Dialect {
    VLLM("vllm"),
    LLAMA_CPP("llama.cpp"),
    SGLANG("sglang"),
    OLLAMA("ollama"),
    OPENAI("openai");

    private final String flag;

    Dialect(String flag) {
        this.flag = flag;
    }

    /** vLLM and SGLang take the same additions to OpenAI's API. */
    boolean hasVllmExtensions() {
        return this == VLLM || this == SGLANG;
    }

    /** The name on the command line. */
    @Override
    public String toString() {
        return flag;
    }
}
