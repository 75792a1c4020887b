package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One side of a past run.
 *
 * @param verdict null for a side that others were held to, and while the run is unfinished
 * @param identity its fingerprint's key
 * @param hashes of its program, image, weights, sources and artifact
 */
public record PastSide(
        String label,
        @Nullable String verdict,
        @Nullable String reason,
        String identity,
        List<String> hashes,
        String command) {
    /** Empty for a run that launches no sides, or cannot be read. */
    public static List<PastSide> allOf(RunFolder run) {
        try {
            if (Job.ofKind(run.header().kind()).isEmpty()) {
                return List.of();
            }
            TrialIdentity identity = new TrialFiles(run).identity();
            Optional<RunResult> result = result(run);
            return run.read(RunFolder.SPEC, TrialSpec.class).sides().stream()
                    .map(side -> {
                        Optional<Standing> own = result.flatMap(found -> standing(found, side.name()));
                        Fingerprint fingerprint =
                                requireNonNull(identity.sides().get(side.name()));
                        return new PastSide(
                                side.name(),
                                own.map(found -> Json.word(found.verdict())).orElse(null),
                                own.flatMap(found -> found.reasons().stream().findFirst())
                                        .orElse(null),
                                fingerprint.key(),
                                List.copyOf(fingerprint.files().values()),
                                side.commandLine());
                    })
                    .toList();
        } catch (DamagedEvidenceException | InputException e) {
            return List.of();
        }
    }

    /** Nothing for a run that is no trial, or is unfinished. */
    static Optional<RunResult> result(RunFolder run) {
        return Job.ofKind(run.header().kind())
                .filter(_ -> run.has(RunFolder.RESULT))
                .map(job -> run.read(RunFolder.RESULT, RunResult.typeOf(job)));
    }

    private record Standing(Enum<?> verdict, List<String> reasons) {}

    private static Optional<Standing> standing(RunResult result, String side) {
        return switch (result) {
            case CompareResult own
            when side.equals(Side.CANDIDATE) -> Optional.of(new Standing(own.verdict(), own.reasons()));
            case QualificationResult own
            when side.equals(Side.CANDIDATE) -> Optional.of(new Standing(own.verdict(), own.reasons()));
            case AblationResult own ->
                Optional.ofNullable(own.variants().get(side))
                        .map(variant -> new Standing(variant.verdict(), variant.reasons()));
            default -> Optional.empty();
        };
    }

    boolean failed() {
        return Json.word(Verdict.INCORRECT).equals(verdict)
                || Json.word(Verdict.OVER_BUDGET).equals(verdict);
    }
}
