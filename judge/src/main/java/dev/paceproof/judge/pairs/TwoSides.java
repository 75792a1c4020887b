package dev.paceproof.judge.pairs;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Shows two of a trial's sides as the evidence of a comparison, so that every job is judged by the same gates and the
 * same stopping rule.
 *
 * <p>The gates know only a baseline and a candidate, each with one launch in a block. An ablation, a qualification and a
 * round have many sides, and blocks that hold any few of them. So this makes new evidence in which the two chosen sides
 * bear those two names and the rest are gone. It measures and changes nothing: each launch is the recorded one, under
 * its own block's number, so a finding still points at the right file.
 *
 * <p>Three things must come out right. A screen has no baseline in its block, so it is set beside the baseline's opening
 * screen, which had the same prompts; that pair counts for the gates and never for speed. The baseline scores every
 * side's answers under the same block and index, so only the scores that it gave to this candidate are kept. And a
 * launch of the baseline beside other sides keeps its failures, which void every side's trial, but loses its requests,
 * which would count as this candidate's partners.
 */
public final class TwoSides {
    private final TrialEvidence all;
    private final String baseline;
    private final String candidate;

    public TwoSides(TrialEvidence all, String baseline, String candidate) {
        this.all = all;
        this.baseline = baseline;
        this.candidate = candidate;
    }

    /**
     * Their screens and pairs. The candidate's screen stands beside the baseline's first, which had the same prompts. A
     * launch of the baseline that the candidate had no part in brings only its scores and its failures.
     */
    public TrialEvidence compared() {
        Optional<Launch> opening = all.attempts().stream()
                .filter(Attempt::closed)
                .flatMap(attempt -> attempt.launch(baseline).stream())
                .filter(launch -> launch.isFor(Purpose.SCREEN) && LaunchPair.sound(launch))
                .findFirst();
        List<Attempt> attempts = new ArrayList<>();
        for (Attempt attempt : all.attempts()) {
            Optional<Launch> own = attempt.launch(candidate).filter(TwoSides::counts);
            boolean screen = own.filter(launch -> launch.isFor(Purpose.SCREEN)).isPresent();
            Optional<Launch> other = screen
                    ? opening
                    : attempt.launch(baseline)
                            .filter(TwoSides::counts)
                            .map(launch -> own.isPresent() ? launch : launch.withoutRequests());
            if (own.isPresent() || other.isPresent() || !attempt.flakes().isEmpty()) {
                attempts.add(renamed(attempt, other, own));
            }
        }
        return evidence(attempts);
    }

    /** The candidate's launches of one purpose, beside all that the baseline answered in its pairs. */
    public TrialEvidence checked(Purpose purpose) {
        return evidence(all.attempts().stream()
                .map(attempt -> renamed(
                        attempt,
                        attempt.launch(baseline).filter(launch -> launch.isFor(Purpose.PAIR)),
                        attempt.launch(candidate).filter(launch -> launch.isFor(purpose))))
                .toList());
    }

    /** The baseline's failures, with nothing of the candidate's. */
    public TrialEvidence baselineAlone() {
        return evidence(all.attempts().stream()
                .map(attempt ->
                        renamed(attempt, attempt.launch(baseline).map(Launch::withoutRequests), Optional.empty()))
                .toList());
    }

    private static boolean counts(Launch launch) {
        return launch.isFor(Purpose.PAIR)
                || launch.isFor(Purpose.SCREEN)
                || launch.isFor(Purpose.SCORING)
                || launch.isFor(Purpose.CONFIRM);
    }

    private Attempt renamed(Attempt attempt, Optional<Launch> other, Optional<Launch> own) {
        BlockRecord closing = attempt.closing();
        return new Attempt(
                attempt.block(),
                attempt.number(),
                closing == null
                        ? null
                        : new BlockRecord(
                                closing.paired() && own.isPresent(),
                                closing.order().indexOf(baseline)
                                                < closing.order().indexOf(candidate)
                                        ? List.of(Side.BASELINE, Side.CANDIDATE)
                                        : List.of(Side.CANDIDATE, Side.BASELINE),
                                closing.durationMs(),
                                closing.elapsedMs(),
                                closing.disturbances().stream()
                                        .flatMap(found -> role(found.side()).map(found::of).stream())
                                        .toList(),
                                closing.setAside()),
                Stream.concat(
                                other.map(launch -> launch.as(Side.BASELINE, candidate)).stream(),
                                own.map(launch -> launch.as(Side.CANDIDATE, candidate)).stream())
                        .toList(),
                attempt.flakes().stream()
                        .flatMap(flake -> role(flake.side()).map(name -> flake.as(name, candidate)).stream())
                        .toList());
    }

    private Optional<String> role(String side) {
        return side.equals(baseline)
                ? Optional.of(Side.BASELINE)
                : Optional.of(Side.CANDIDATE).filter(_ -> side.equals(candidate));
    }

    private TrialEvidence evidence(List<Attempt> attempts) {
        TrialSpec spec = all.spec();
        SortedMap<String, Fingerprint> fingerprints = new TreeMap<>();
        Map.of(Side.BASELINE, baseline, Side.CANDIDATE, candidate)
                .forEach((role, name) -> Optional.ofNullable(
                                all.identity().sides().get(name))
                        .ifPresent(fingerprint -> fingerprints.put(role, fingerprint)));
        SortedMap<String, Revision> commits = new TreeMap<>();
        all.identity().commits().forEach((name, commit) -> role(name).ifPresent(role -> commits.put(role, commit)));
        return new TrialEvidence(
                all.runDir(),
                all.header(),
                spec.withSides(List.of(
                        spec.side(baseline).named(Side.BASELINE),
                        spec.side(candidate).named(Side.CANDIDATE))),
                new TrialIdentity(
                                fingerprints,
                                all.identity().specFile(),
                                all.identity().files())
                        .with(commits),
                attempts,
                all.ending());
    }
}
