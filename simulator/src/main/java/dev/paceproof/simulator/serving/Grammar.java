package dev.paceproof.simulator.serving;

import java.util.List;

/** What an answer is held to, once the reasoning is over. */
public sealed interface Grammar {
    Grammar NONE = new Free();

    /** Any text. */
    record Free() implements Grammar {}

    /** JSON that fits the schema in the prompt. */
    record Schema() implements Grammar {}

    /** These tokens, and then the end token. */
    record Tokens(List<Integer> ids) implements Grammar {}
}
