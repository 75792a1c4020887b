package dev.paceproof.judge.repeats;

import dev.paceproof.evidence.identity.DeviceUse;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What went wrong around the engines, and what of them is not pinned. */
public final class HostingWarnings {
    private static final Set<String> MODEL_FLAGS = Set.of("serve", "--model", "--model-path", "-m", "-hf", "--hf-repo");

    /** A path or a hub id, and no Python module. */
    private static final Pattern MODEL = Pattern.compile("[^{-].*(/.*|\\.gguf)");

    private HostingWarnings() {}

    static List<String> of(TrialEvidence evidence) {
        List<String> warnings = new ArrayList<>(unhashedModels(evidence.spec(), evidence.identity()));
        int unanswered = 0;
        for (Attempt attempt : evidence.attempts()) {
            for (Launch launch : Stream.concat(attempt.flakes().stream(), attempt.launches().stream())
                    .toList()) {
                Optional<Telemetry> telemetry =
                        Optional.ofNullable(launch.record().telemetry());
                String which = Format.quoted(launch.side()) + " in block " + attempt.block();
                telemetry
                        .map(Telemetry::devices)
                        .map(DeviceUse::undrainedBytes)
                        .ifPresent(
                                bytes -> warnings.add(
                                        "After " + which + " had stopped, its GPUs still held " + Format.bytes(bytes)
                                                + " when the wait ran out. The next engine may have taken a smaller KV cache."));
                telemetry
                        .map(Telemetry::afterFailure)
                        .ifPresent(failure -> warnings.add("The after command of " + which + " " + failure
                                + ". What it was to stop may still be running."));
                unanswered += telemetry
                        .map(Telemetry::devices)
                        .map(DeviceUse::unansweredQueries)
                        .orElse(0);
            }
        }
        if (unanswered > 0) {
            warnings.add("nvidia-smi gave no answer " + Format.counted(unanswered, "time")
                    + ", so a peak of GPU memory may have been missed.");
        }
        return warnings;
    }

    /** A sentence for each model that a command names and no fingerprint covers. */
    public static List<String> unhashedModels(TrialSpec spec, TrialIdentity identity) {
        return spec.sides().stream()
                .filter(side -> !side.hasWeights())
                .flatMap(side -> side.commands().stream()
                        .flatMap(HostingWarnings::models)
                        .filter(model -> !hashed(model, identity.sides().get(side.name()))))
                .distinct()
                .map(model -> "The model " + Format.quoted(model)
                        + " is not hashed, so a change to it would go unnoticed. Name it under hub_model or weights.")
                .toList();
    }

    private static Stream<String> models(List<String> command) {
        List<String> words = List.of(String.join(" ", command).split("[\\s='\"]+", -1));
        return IntStream.range(1, words.size())
                .filter(i -> MODEL_FLAGS.contains(words.get(i - 1)))
                .mapToObj(words::get)
                .filter(MODEL.asMatchPredicate());
    }

    private static boolean hashed(String model, @Nullable Fingerprint fingerprint) {
        String name = model.replaceAll("/+$", "").replaceFirst(".*/", "");
        return fingerprint != null && fingerprint.files().keySet().stream().anyMatch(file -> file.endsWith("/" + name));
    }
}
