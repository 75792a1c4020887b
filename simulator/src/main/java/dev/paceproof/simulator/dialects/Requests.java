package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Job;
import dev.paceproof.simulator.serving.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Reads the parts of a request that all engines share. */
final class Requests {
    private static final int DEFAULT_MAX_TOKENS = 1_024;

    private Requests() {}

    /** A prompt given as text or as token ids. */
    static int[] prompt(Engine engine, Fields body, String name) {
        if (!body.has(name)) {
            throw Refusal.badRequest("'" + name + "' is required");
        }
        return body.isText(name) ? engine.tokenizer().encode(body.text(name)) : body.tokens(name);
    }

    /** The limit for a request that names none. */
    static int defaultMaxTokens(Engine engine, int[] prompt) {
        return Math.clamp((long) engine.settings().contextTokens() - prompt.length, 1, DEFAULT_MAX_TOKENS);
    }

    static int minTokens(Fields body, String name) {
        return body.flag("ignore_eos", false) ? Job.IGNORE_END : body.integer(name, 0, 0);
    }

    static List<String> stops(Fields body) {
        var stops = new ArrayList<>(body.texts("stop"));
        stops.removeAll(List.of(""));
        return stops;
    }
}
