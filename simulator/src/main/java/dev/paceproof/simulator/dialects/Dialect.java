package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Fields;
import java.util.Set;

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

    String reasoningField() {
        return this == VLLM || this == OLLAMA ? "reasoning" : "reasoning_content";
    }

    /** Ollama and OpenAI give a template no arguments. */
    Fields known(Fields body) {
        return this == OLLAMA || this == OPENAI ? body.without(Set.of("chat_template_kwargs")) : body;
    }

    /** The name on the command line. */
    @Override
    public String toString() {
        return flag;
    }
}
