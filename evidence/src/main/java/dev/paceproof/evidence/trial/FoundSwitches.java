package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.FirstReleaseTraits;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Matches a launch's processes against the switches that fake speculative acceptance, for evidence that may not list them. */
final class FoundSwitches {
    private FoundSwitches() {}

    /** A failed check for each switch, or one that passed. There is none where no process was seen. */
    static List<CheckOutcome> in(LaunchRecord launch) {
        Pattern switches = Pattern.compile(Stream.concat(
                        FirstReleaseTraits.ALL.stream(),
                        Stream.ofNullable(launch.capabilities()).map(Capabilities::traits))
                .flatMap(traits -> traits.fakeAcceptanceSwitches().stream())
                .distinct()
                .collect(Collectors.joining("|")));
        List<CheckOutcome> found = launch.processes().stream()
                .flatMap(ProcessIdentity::settings)
                .flatMap(text -> switches.matcher(text).results())
                .map(match -> match.group().replaceFirst("(?s)^\\s*([\\w-]+).*", "$1"))
                .distinct()
                .map(name -> outcome(name, CheckOutcome.Status.FAILED))
                .toList();
        return found.isEmpty() && !launch.processes().isEmpty()
                ? List.of(outcome("", CheckOutcome.Status.PASSED))
                : found;
    }

    private static CheckOutcome outcome(String name, CheckOutcome.Status status) {
        return new CheckOutcome(CheckOutcome.SWITCH, name, null, 0, status, "");
    }
}
