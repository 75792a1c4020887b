package dev.paceproof.judge.check;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Sentences;
import dev.paceproof.judge.gates.Comparison;
import dev.paceproof.judge.gates.JudgedGate;
import dev.paceproof.judge.gates.Scope;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a check of one server. A reference stands as the baseline of a single pair, so the gates are those of a comparison. */
public final class CheckJudgement {
    public static final String KIND = "check";

    private CheckJudgement() {}

    /** By the version that the evidence records. */
    public static CheckResult of(TrialEvidence evidence, @Nullable Reference reference) {
        return of(evidence, reference, RuleSets.RELEASED.of(evidence));
    }

    public static CheckResult of(TrialEvidence evidence, @Nullable Reference reference, RuleSet rules) {
        List<JudgedGate> judged = reference == null
                ? JudgedGate.allOf(rules.gates().alone(), Comparison.ofAnswers(evidence, List.of()))
                : JudgedGate.allOf(rules.gates().againstReference(), beside(reference, evidence));
        List<Finding> reasons = judged.stream()
                .filter(gate -> gate.condemns() || gate.lacking())
                .map(JudgedGate::namedFinding)
                .toList();
        Optional<Scope> scope = rules.scope(judged);
        Map<String, Gate> gates = JudgedGate.byName(judged);
        Capabilities engine = evidence.engine(Side.CANDIDATE).orElse(null);
        Capabilities saved =
                reference == null ? null : reference.launch().record().capabilities();
        boolean simulated = engine != null && engine.simulated();
        String summary = reasons.isEmpty()
                ? "The server passes" + (reference == null ? "" : ", and matches the reference")
                        + Sentences.inBrackets(Sentences.notRun(gates)) + "."
                        + scope.map(Scope::sentences).orElse("")
                : "The check fails: " + Sentences.asClause(reasons.getFirst().sentence());
        List<String> warnings = new ArrayList<>();
        if (engine != null && saved != null && !engine.model().equals(saved.model())) {
            warnings.add(
                    "The reference's model is " + saved.model() + ", and this server's is " + engine.model() + ".");
        }
        return new CheckResult(
                evidence.header().format(),
                KIND,
                evidence.runDir(),
                reasons.isEmpty(),
                (simulated ? "Simulated: " : "") + summary,
                Finding.sentences(reasons),
                Finding.codes(reasons),
                scope.map(Scope::untested).orElse(null),
                scope.isPresent() ? 0 : null,
                warnings,
                simulated,
                evidence.spec().side(Side.CANDIDATE).url().orElse(null),
                engine,
                reference == null
                        ? null
                        : new CheckResult.Origin(
                                reference.header().id(), reference.header().createdAt(), saved),
                gates,
                evidence.header().seed(),
                rules.version());
    }

    private static Comparison beside(Reference saved, TrialEvidence evidence) {
        Optional<Launch> launch = evidence.launches(Side.CANDIDATE).stream().findFirst();
        List<Launch> launches =
                Stream.concat(Stream.of(saved.asBaseline()), launch.stream()).toList();
        Side server = evidence.spec().side(Side.CANDIDATE);
        return Comparison.ofAnswers(
                new TrialEvidence(
                        evidence.runDir(),
                        evidence.header(),
                        evidence.spec().withSides(List.of(server.named(Side.BASELINE), server)),
                        evidence.identity(),
                        List.of(new Attempt(1, 1, null, launches)),
                        null),
                launch.map(own -> new LaunchPair(1, Side.BASELINE, launches.getFirst(), own).answersUnderLoad())
                        .orElse(List.of()));
    }
}
