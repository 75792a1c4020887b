package dev.paceproof.checks.fidelity;

import java.util.List;

/**
 * One token of an answer, and how it is known.
 *
 * @param afterSeam whether a parser may have dropped white space just before it
 */
record WrittenToken(int id, Origin origin, boolean afterSeam) {
    enum Origin {
        /** The engine gave its id, or sent it as a chunk of its own. */
        GIVEN,

        /** From tokenizing text again. */
        GUESSED,

        /** Put back where the engine sent neither its id nor its text. It has no margin. */
        RESTORED
    }

    static int[] ids(List<WrittenToken> tokens) {
        return tokens.stream().mapToInt(WrittenToken::id).toArray();
    }
}
