package dev.paceproof.judge.gates;

import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Untested.Behaviour;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a verdict of "correct" rests on, and what it says nothing of.
 *
 * @param covers phrases, from the gates that passed
 */
public record Scope(List<String> covers, List<Untested> untested) {
    /** What is untested when a kind of gate is not there at all. */
    private static final Map<GateId, Untested> IF_ABSENT = new EnumMap<>(Map.of(
            GateId.SWITCHES,
                    new Untested(
                            Behaviour.SWITCHES,
                            "A server behind a URL does not show the switches that it was started with."),
            GateId.RIDERS,
                    new Untested(
                            Behaviour.RIDERS,
                            "No spot checks were mixed into the timed requests. They need greedy, synthetic prompts, and a long enough load."),
            GateId.SAMPLING, new Untested(Behaviour.TEMPERATURE, "The check of the temperature was switched off."),
            GateId.SUITE,
                    new Untested(Behaviour.SUITE, "No suite of tasks was asked for. Add --suites protocol,quality.")));

    /** The sentence names only what a workload of another shape would meet. The list in the result has the rest. */
    private static final Set<Behaviour> ONLY_LISTED = EnumSet.of(
            Behaviour.CANARY,
            Behaviour.RIDERS,
            Behaviour.SUITE,
            Behaviour.SWITCHES,
            Behaviour.TOKEN_COUNTS,
            Behaviour.SPELLING,
            Behaviour.SERVER_SETTINGS,
            Behaviour.REFERENCE,
            Behaviour.MARGINS,
            Behaviour.CEILING);

    public static Scope of(List<JudgedGate> gates) {
        return new Scope(
                gates.stream()
                        .map(JudgedGate::outcome)
                        .filter(Gate::hasPassed)
                        .flatMap(gate -> gate.covers().stream())
                        .distinct()
                        .toList(),
                Stream.concat(
                                gates.stream().flatMap(gate -> gate.outcome().untested().stream()),
                                IF_ABSENT.entrySet().stream()
                                        .filter(kind -> gates.stream().noneMatch(gate -> gate.id() == kind.getKey()))
                                        .map(Map.Entry::getValue))
                        .distinct()
                        .toList());
    }

    /** To follow a sentence that calls something correct. It starts with a space, or is empty. */
    public String sentences() {
        List<String> left = untested.stream()
                .map(Untested::code)
                .filter(code -> !ONLY_LISTED.contains(code))
                .distinct()
                .map(Behaviour::words)
                // What a dataset's own rows tested would otherwise stand in both sentences.
                .filter(words -> !covers.contains(words + " under load"))
                .toList();
        return (covers.isEmpty() ? "" : " That covers " + inWords(covers) + ".")
                + (left.isEmpty() ? "" : " Not tested: " + inWords(left) + ".");
    }

    private static String inWords(List<String> items) {
        return items.size() == 1
                ? items.getFirst()
                : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.getLast();
    }
}
