package dev.paceproof.judge.ablation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.gates.Comparison;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A baseline that is screened against itself. It shows that the baseline, and the host under it, can be measured. */
public record Control(TrialEvidence evidence, RuleSet rules) {
    private static final String COPY = "control";

    /** By the version that the evidence records. */
    public Control(TrialEvidence evidence) {
        this(evidence, RuleSets.RELEASED.of(evidence));
    }

    /** The function gives the baseline under a label. */
    public static TrialSpec spec(TrialSpec given, Function<String, Side> labelled) {
        return given.withSides(Stream.of(Side.BASELINE, COPY).map(labelled).toList())
                .with(new Ablation(0, List.of(), Map.of()));
    }

    /** The gate or ceiling that it failed, with the end of the log of any launch that broke. */
    public Optional<String> failure() {
        AblationResult result = new AblationJudgement(evidence, rules).result();
        // Two sides that are broken alike pass each other.
        Gate output = rules.gates()
                .alone(GateId.OUTPUT)
                .applyTo(Comparison.ofAnswers(
                        new TwoSides(evidence, Side.BASELINE, Side.BASELINE).checked(Purpose.SCREEN), List.of()))
                .getFirst()
                .outcome();
        if (result.outcome() == AblationResult.Outcome.SCREENED && !output.hasFailed()) {
            return Optional.empty();
        }
        return Stream.of(
                        result.reasons(),
                        requireNonNull(result.variants().get(COPY)).reasons(),
                        List.of(output.summary()))
                .flatMap(List::stream)
                .findFirst()
                .map(why -> why.replace("candidate", "baseline")
                        + result.baseline().failures().stream()
                                .flatMap(failed ->
                                        Stream.ofNullable(failed.failure().logTail()))
                                .map(tail -> "\n" + tail)
                                .collect(joining()));
    }

    /** A sentence, if its first launch and its last differ by more than that share. */
    public Optional<String> unsteadiness(double mostDrift) {
        return new AblationJudgement(evidence, rules)
                .drift().stream()
                        .filter(gap -> gap > mostDrift)
                        .mapToObj(gap -> "Two launches of one engine differ by " + Format.percent(gap) + ", and "
                                + Format.percent(mostDrift) + " is allowed.")
                        .findFirst();
    }
}
