package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Notices a change that did nothing, so that a difference which the host made is not put down to it. It holds each side to
 * what it declared under {@code expect}, and a candidate that sets up speculation to the engine's own count of drafts.
 */
final class EffectGate {
    static final GateRule RULE = GateRule.single(GateId.EFFECT, GateRule.Need.PREMISE, EffectGate::judge);

    private static final Pattern SPECULATION = Pattern.compile(
            "(?i)(--?)?([\\w-]*[-_])?(spec|speculate|speculative|draft|md|eagle|mtp)([-_][\\w-]*)?([ =].*)?");
    private static final Pattern SWITCHED_OFF = Pattern.compile("(?i)--no-.*|.*[ =](0|off|none|false|null)");

    private EffectGate() {}

    private static Optional<Gate> judge(Comparison sides) {
        TrialEvidence evidence = sides.evidence();
        List<String> speculation = settings(evidence.spec().side(Side.CANDIDATE))
                .filter(setting -> settings(evidence.spec().side(Side.BASELINE)).noneMatch(setting::equals))
                .filter(setting -> SPECULATION.matcher(setting).matches()
                        && !SWITCHED_OFF.matcher(setting).matches())
                .toList();
        if (speculation.isEmpty()
                && evidence.spec().sides().stream()
                        .allMatch(side -> side.expect().count() == 0)) {
            return Optional.empty();
        }
        if (sides.pairs().isEmpty()) {
            return Optional.of(Gate.notRun("No pair of launches ran to its end."));
        }
        List<String> shown = new ArrayList<>();
        for (Side side : evidence.spec().sides()) {
            for (LaunchPair pair : sides.pairs()) {
                List<CheckOutcome> looked = pair.launch(side.name()).record().checks().stream()
                        .filter(check -> check.suite().equals(CheckOutcome.EXPECTED))
                        .toList();
                Optional<String> missing = looked.stream()
                        .filter(check -> !check.passed())
                        .map(CheckOutcome::detail)
                        .findFirst()
                        .or(() -> Optional.of("not all that it declared was looked for")
                                .filter(_ -> looked.size() < side.expect().count()));
                if (missing.isPresent()) {
                    return Optional.of(Gate.failed(
                            "The " + side.name() + " did not do what it declared: " + missing.get() + ", in block "
                                    + pair.block() + ".",
                            null));
                }
            }
            if (side.expect().count() > 0) {
                shown.add("The " + side.name() + " showed what it declared in every launch.");
            }
        }
        if (!speculation.isEmpty()) {
            OptionalDouble drafts = drafts(sides);
            if (drafts.isPresent() && drafts.getAsDouble() == 0) {
                return Optional.of(Gate.failed(
                        "The change did nothing: the candidate sets " + Format.shortened(speculation.getFirst(), 120)
                                + ", but its engine counted no drafts under the load.",
                        null));
            }
            if (drafts.isEmpty() && shown.isEmpty()) {
                return Optional.of(
                        Gate.untested(
                                Untested.Behaviour.EFFECT,
                                "The engine publishes no count of drafts. Switch on its metrics, or say under expect what its log must hold."));
            }
            drafts.ifPresent(_ -> shown.add("Its engine made drafts under the load."));
        }
        return Optional.of(Gate.passed(String.join(" ", shown)));
    }

    /** Each flag with its value, and each variable. */
    private static Stream<String> settings(Side side) {
        return Stream.concat(
                side.commands().stream()
                        .flatMap(words -> Stream.of(String.join(" ", words).split(" (?=--?[A-Za-z])", -1))
                                .skip(1)),
                side.env().entrySet().stream().map(variable -> variable.getKey() + "=" + variable.getValue()));
    }

    /** Nothing where no launch published one of the counters that drafts move. */
    private static OptionalDouble drafts(Comparison sides) {
        List<String> names = sides.evidence().traits(Side.CANDIDATE).stream()
                .flatMap(traits -> Stream.of(
                                ServerCounter.DRAFTS, ServerCounter.DRAFTED_TOKENS, ServerCounter.VERIFICATIONS)
                        .flatMap(counter -> Stream.ofNullable(traits.counters().get(counter))))
                .toList();
        return sides.pairs().stream()
                .flatMap(pair ->
                        Stream.ofNullable(pair.candidate().record().phases().get(Phase.LOAD)))
                .flatMap(load -> names.stream()
                        .flatMap(name -> Stream.ofNullable(load.serverCounters().get(name))))
                .mapToDouble(moved -> moved)
                .max();
    }
}
