package dev.paceproof.judge.gates;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * One way to judge one kind of gate. A version of the judge lists its rules, and shares those that did not change.
 *
 * @param judge gives each outcome by its gate's name, and none where the gate does not apply
 * @param toScore the answers of a pair that it needs the baseline to score, beyond the drawn sample
 */
public record GateRule(
        GateId id,
        Need need,
        Function<Comparison, SequencedMap<String, Gate>> judge,
        BiFunction<TrialSpec, LaunchPair, List<AnswerPair>> toScore) {

    public GateRule(GateId id, Need need, Function<Comparison, SequencedMap<String, Gate>> judge) {
        this(id, need, judge, (_, _) -> List.of());
    }

    /** Changes one outcome of a rule. */
    interface Revision {
        Gate of(Comparison sides, String name, Gate outcome);
    }

    GateRule then(Revision revision) {
        return new GateRule(
                id,
                need,
                sides -> {
                    SequencedMap<String, Gate> gates = judge.apply(sides);
                    gates.replaceAll((name, gate) -> revision.of(sides, name, gate));
                    return gates;
                },
                toScore);
    }

    GateRule needing(Need other) {
        return new GateRule(id, other, judge, toScore);
    }

    public GateRule scoring(BiFunction<TrialSpec, LaunchPair, List<AnswerPair>> answers) {
        return new GateRule(id, need, judge, answers);
    }

    /** What a verdict needs of a gate. */
    public enum Need {
        /** It must pass. */
        PASS,
        /** It must not fail. Where it could not run, the verdict stands and says so. */
        NO_FAILURE,
        /** Its failure makes a correct candidate over budget. */
        BUDGET,
        /** Its failure means that the trial did not measure the change, and makes it invalid. */
        PREMISE
    }

    /** A rule with at most one gate, which is named for its kind. */
    public static GateRule single(GateId id, Need need, Function<Comparison, Optional<Gate>> judge) {
        return new GateRule(id, need, sides -> {
            SequencedMap<String, Gate> gates = new LinkedHashMap<>();
            judge.apply(sides).ifPresent(gate -> gates.put(Json.word(id), gate));
            return gates;
        });
    }

    static GateRule eachCanary(Need need, BiFunction<Comparison, Task, Gate> judge) {
        return new GateRule(
                GateId.CANARY,
                need,
                sides -> named(sides.checks().canaries(), Task::id, canary -> judge.apply(sides, canary)));
    }

    static GateRule eachSuite(Need need, BiFunction<Comparison, Suite, Gate> judge) {
        return new GateRule(
                GateId.SUITE,
                need,
                sides -> named(sides.checks().suites(), Suite::name, suite -> judge.apply(sides, suite)));
    }

    private static <T> SequencedMap<String, Gate> named(
            List<T> subjects, Function<T, String> name, Function<T, Gate> judge) {
        SequencedMap<String, Gate> gates = new LinkedHashMap<>();
        subjects.forEach(subject -> gates.put(name.apply(subject), judge.apply(subject)));
        return gates;
    }

    public List<JudgedGate> applyTo(Comparison sides) {
        return judge.apply(sides).entrySet().stream()
                .map(gate -> new JudgedGate(gate.getKey(), id, need, gate.getValue()))
                .toList();
    }
}
