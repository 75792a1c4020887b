package dev.paceproof.judge.verdict;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.List;
import java.util.stream.Stream;

/**
 * A launch that did not get through its phases.
 *
 * @param repeated whether it was tried again, and so is not held against its side
 */
public record SideFailure(
        String side,
        int block,
        Failure failure,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean repeated) {
    public SideFailure(String side, int block, Failure failure) {
        this(side, block, failure, false);
    }

    public static List<SideFailure> allOf(TrialEvidence evidence, String side) {
        return Stream.concat(
                        flakesOf(evidence).stream().filter(flake -> flake.side.equals(side)),
                        evidence.attempts().stream()
                                .flatMap(attempt ->
                                        attempt
                                                .launch(side)
                                                .map(launch -> launch.record().failure())
                                                .stream()
                                                .map(failure -> new SideFailure(side, attempt.block(), failure))))
                .toList();
    }

    /** Those that were tried again, of every side. */
    public static List<SideFailure> flakesOf(TrialEvidence evidence) {
        return evidence.attempts().stream()
                .flatMap(attempt -> attempt.flakes().stream()
                        .map(flake -> new SideFailure(
                                flake.side(),
                                attempt.block(),
                                requireNonNull(flake.record().failure()),
                                true)))
                .toList();
    }
}
