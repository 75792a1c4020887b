package dev.paceproof.cli.runs;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.trial.jobs.PastSide;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that narrow a list of runs. Those about sides must all hold for one and the same side. */
final class RunSearch {
    @Option(names = "--kind", paramLabel = "KIND", description = "Only runs of this command, such as ablate.")
    private @Nullable String kind;

    @Option(names = "--label", paramLabel = "TEXT", description = "A side's label, or its run's name, holds this text.")
    private @Nullable String label;

    @Option(
            names = "--flag",
            paramLabel = "WORDS",
            description = "A side's command line has these words, such as '--threads 2' or NAME=1. May be repeated.")
    private List<String> flags = new ArrayList<>();

    @Option(
            names = "--verdict",
            paramLabel = "VERDICT",
            description = "A side got this verdict, such as incorrect or screened.")
    private @Nullable String verdict;

    @Option(
            names = "--identity",
            paramLabel = "HASH",
            description = "A side's identity, or the hash of its program, image, weights or artifact, starts so.")
    private @Nullable String identity;

    boolean isAboutSides() {
        return label != null || !flags.isEmpty() || verdict != null || identity != null;
    }

    Predicate<@Nullable String> kinds() {
        List<String> known = Stream.of(RunKind.values()).map(Json::word).toList();
        if (kind != null && known.stream().noneMatch(kind::equalsIgnoreCase)) {
            throw new InputException("--kind must be one of " + String.join(", ", known) + ".");
        }
        return other -> kind == null || kind.equalsIgnoreCase(other);
    }

    /** Tests a side beside the name of its run. */
    BiPredicate<String, PastSide> sides() {
        String wanted = verdict == null ? null : verdictWord(verdict);
        String hash = identity == null
                ? ""
                : identity.strip().toLowerCase(Locale.ROOT).replaceFirst("^(.*@)?sha256:", "");
        if (identity != null && !hash.matches("\\p{XDigit}{4,64}")) {
            throw new InputException(
                    "--identity must be a hash, or its first 4 digits or more. `paceproof runs --json` shows each side's.");
        }
        String text = requireNonNullElse(label, "").toLowerCase(Locale.ROOT);
        return (runName, side) -> Stream.of(side.label(), runName)
                        .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains(text))
                && (wanted == null || wanted.equals(side.verdict()))
                && Stream.concat(Stream.of(side.identity()), side.hashes().stream())
                        .anyMatch(own -> own.startsWith(hash))
                && flags.stream().allMatch(flag -> words(side.command()).contains(words(flag)));
    }

    private static String verdictWord(String given) {
        List<String> known = Stream.of(Verdict.values()).map(Json::word).toList();
        String word = given.strip().toLowerCase(Locale.ROOT).replaceAll("[- ]", "_");
        if (!known.contains(word)) {
            throw new InputException("--verdict must be one of " + String.join(", ", known) + ".");
        }
        return word;
    }

    /** So that {@code --x=1} finds {@code --x 1}, and {@code --x} does not find {@code --x-y}. */
    private static String words(String line) {
        return (" " + line + " ").replaceAll("[\\s='\"]+", " ");
    }
}
