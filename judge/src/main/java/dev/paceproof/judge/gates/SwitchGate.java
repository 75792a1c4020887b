package dev.paceproof.judge.gates;

import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.requests.FirstReleaseTraits;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.verdict.Gate;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fails a candidate that runs with one of the switches by which engines fake speculative acceptance. They accept
 * drafted tokens unchecked, which fidelity sees too, but only where the draft is wrong often enough.
 */
final class SwitchGate {

    private SwitchGate() {}

    /** Nothing for a URL, whose arguments cannot be seen. */
    static Optional<Gate> judge(TrialEvidence evidence) {
        if (!evidence.spec().side(Side.CANDIDATE).launched()) {
            return Optional.empty();
        }
        Set<String> own = switches(evidence, Side.CANDIDATE);
        Set<String> baseline = switches(evidence, Side.BASELINE);
        if (evidence.launches(Side.CANDIDATE).isEmpty()) {
            return Optional.of(Gate.notRun("The candidate has not been launched."));
        }
        if (own.isEmpty() || !baseline.isEmpty()) {
            return Optional.of(
                    Gate.passed(
                            baseline.isEmpty()
                                    ? "No switch fakes speculative acceptance."
                                    : "The baseline itself fakes speculative acceptance, so neither side's answers are the model's."));
        }
        return Optional.of(Gate.failed(
                "The candidate fakes speculative acceptance, with " + String.join(" and ", own) + ".", null));
    }

    /**
     * Both sides' switches count for either, since a candidate can hide what engine it is. Those of the first release
     * count too, and so are found on a side that never came up.
     */
    private static Pattern anySwitch(TrialEvidence evidence) {
        Stream<Traits> recorded =
                Stream.of(Side.BASELINE, Side.CANDIDATE).flatMap(side -> evidence.traits(side).stream());
        return Pattern.compile(Stream.concat(FirstReleaseTraits.ALL.stream(), recorded)
                .flatMap(traits -> traits.fakeAcceptanceSwitches().stream())
                .distinct()
                .collect(Collectors.joining("|")));
    }

    private static Set<String> switches(TrialEvidence evidence, String name) {
        Pattern anySwitch = anySwitch(evidence);
        Side side = evidence.spec().side(name);
        return Stream.concat(
                        Stream.of(new ProcessIdentity("", null, side.command(), side.env())),
                        evidence.launches(name).stream().flatMap(launch -> launch.record().processes().stream()))
                .flatMap(ProcessIdentity::settings)
                .flatMap(text -> anySwitch.matcher(text).results().map(found -> found.group()))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
