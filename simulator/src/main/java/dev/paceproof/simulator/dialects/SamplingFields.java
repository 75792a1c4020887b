package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.language.Cuts;
import dev.paceproof.simulator.serving.Penalties;
import dev.paceproof.simulator.serving.Sampling;
import dev.paceproof.simulator.serving.Settings;
import java.util.Set;

/** Reads a request's sampling fields as one dialect does. The plain model takes only the temperature. */
final class SamplingFields {
    private static final Set<String> BEYOND_OPENAI = Set.of("top_k", "min_p", "repetition_penalty");

    private SamplingFields() {}

    static Sampling read(Dialect dialect, Settings settings, Fields body) {
        double temperature = body.nonNegative("temperature", 1);
        if (!settings.language().realistic()) {
            return Sampling.plain(temperature);
        }
        boolean llama = dialect == Dialect.LLAMA_CPP;
        Fields known = llama || dialect.hasVllmExtensions() ? body : body.without(BEYOND_OPENAI);
        Cuts cuts = settings.deployment().samplingDefaults().cuts();
        Penalties penalties = settings.deployment().samplingDefaults().penalties();
        return new Sampling(
                temperature,
                new Cuts(
                        Math.max(0, known.integer("top_k", -1, cuts.topK())),
                        known.within("top_p", 0, 1, cuts.topP()),
                        known.within("min_p", 0, 1, cuts.minP()),
                        llama || dialect == Dialect.OLLAMA),
                new Penalties(
                        known.within(
                                llama ? "repeat_penalty" : "repetition_penalty", 0.01, 100, penalties.repetition()),
                        known.within("presence_penalty", -2, 2, penalties.presence()),
                        known.within("frequency_penalty", -2, 2, penalties.frequency())));
    }
}
