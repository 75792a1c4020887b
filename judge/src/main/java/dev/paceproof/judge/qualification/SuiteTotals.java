package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.gates.Comparison;
import dev.paceproof.judge.gates.JudgedGate;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.result.qualification.SuiteSection;
import dev.paceproof.judge.result.qualification.SuiteSection.NearContext;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.SuiteFigures;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up a side's results over every suite of one kind. */
final class SuiteTotals {
    private SuiteTotals() {}

    private static final String NEAR_CONTEXT = "near_context";

    /** By side; null when no side has run such a suite. */
    static @Nullable Map<String, SuiteSection> of(TrialEvidence evidence, RuleSet rules, Suite.Kind kind) {
        String trusted = evidence.spec().baselineName();
        Map<String, SuiteSection> sides = new LinkedHashMap<>();
        for (Side side : evidence.spec().sides()) {
            of(
                            new TwoSides(evidence, trusted, side.name()).checked(Purpose.PAIR),
                            rules,
                            kind,
                            !side.name().equals(trusted))
                    .ifPresent(section -> sides.put(side.name(), section));
        }
        return sides.isEmpty() ? null : sides;
    }

    /** Of the candidate in evidence of two sides. */
    static Optional<SuiteSection> of(TrialEvidence two, RuleSet rules, Suite.Kind kind, boolean countsMatches) {
        Map<String, Gate> gates = JudgedGate.byName(
                JudgedGate.allOf(rules.gates().comparison(GateId.SUITE), Comparison.ofAnswers(two, List.of())));
        Collection<SuiteFigures> suites = figures(two.spec(), gates, kind).values();
        if (suites.stream().allMatch(suite -> suite.notRunIds().size() == suite.total())) {
            return Optional.empty();
        }
        return Optional.of(new SuiteSection(
                suites.stream().mapToInt(SuiteFigures::passed).sum(),
                suites.stream().mapToInt(SuiteFigures::total).sum(),
                suites.stream().flatMap(suite -> suite.failedIds().stream()).toList(),
                suites.stream().flatMap(suite -> suite.notRunIds().stream()).toList(),
                suites.stream()
                        .flatMap(suite -> Stream.ofNullable(suite.exactMatches()))
                        .filter(_ -> countsMatches)
                        .reduce(Integer::sum)
                        .orElse(null),
                kind == Suite.Kind.PROTOCOL ? nearContext(two) : null));
    }

    static Map<String, SuiteFigures> figures(TrialSpec spec, Map<String, Gate> gates, Suite.Kind kind) {
        Map<String, SuiteFigures> figures = new LinkedHashMap<>();
        spec.checks().suites().stream()
                .filter(suite -> suite.kind() == kind)
                .forEach(suite -> figures.put(
                        suite.name(),
                        requireNonNull(requireNonNull(gates.get(suite.name())).suite())));
        return figures;
    }

    private static @Nullable NearContext nearContext(TrialEvidence two) {
        Integer context = Optional.ofNullable(two.spec().checks().contextTokens())
                .or(() -> two.engine(Side.CANDIDATE).map(Capabilities::contextTokens))
                .orElse(null);
        return two.launches(Side.CANDIDATE).stream()
                .flatMap(launch -> launch.record().checks().stream()
                        .filter(check -> check.id().equals(NEAR_CONTEXT))
                        .map(check -> new NearContext(
                                check.status(),
                                launch.requests(Phase.SUITES).stream()
                                        .filter(request -> request.tier().equals(NEAR_CONTEXT))
                                        .findFirst()
                                        .map(RequestRecord::inputTokens)
                                        .orElse(null),
                                context,
                                check.detail())))
                .findFirst()
                .orElse(null);
    }
}
