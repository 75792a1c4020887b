package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.json.FreeText;

/** A behaviour that a run did not exercise, and of which its verdict therefore says nothing. */
public record Untested(Behaviour code, @FreeText String reason) {

    /** The lower-case name is the code in results, and never changes. */
    public enum Behaviour {
        CANARY("a canary"),
        RIDERS("spot checks under load"),
        SUITE("a suite"),
        TOKEN_COUNTS("token counts"),
        SWITCHES("the engine's switches"),
        MARGINS("log-probabilities"),
        AFTER_REASONING("answers after reasoning"),
        REFERENCE("agreement with a reference"),
        CEILING("a ceiling"),
        DAMAGE_BUDGET("that the damage is within its budget beyond doubt"),

        SPELLING("text against token ids"),

        TEMPERATURE("the temperature"),
        SAMPLED_LOAD("sampling under load"),
        LOAD_PENALTIES("the workload's penalties"),

        LOAD_TOOL_CALLS("tool calls under load"),
        LOAD_JSON("constrained JSON under load"),
        PREFIX_CACHE("the prefix cache"),
        LONG_PROMPTS("longer prompts"),
        LONG_ANSWER("a long answer"),
        MIXED_BATCH("a batch of mixed lengths"),
        OTHER_SCRIPTS("other scripts"),
        STOP_STRINGS("stop strings"),
        CONSTRAINED_JSON("constrained JSON"),
        TOOL_CALLS("tool calls"),
        TOP_P("top_p"),
        TOP_K("top_k"),
        MIN_P("min_p"),
        PENALTIES("penalties"),

        SERVER_SETTINGS("the servers' settings"),
        EFFECT("that the change took effect");

        private final String words;

        Behaviour(String words) {
            this.words = words;
        }

        /** As it reads in a list after "not tested:". */
        public String words() {
            return words;
        }
    }
}
