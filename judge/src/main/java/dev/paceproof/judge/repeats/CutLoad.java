package dev.paceproof.judge.repeats;

import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import java.util.Optional;
import java.util.OptionalInt;

/** Finds from the evidence that a run's timed load was cut to fit its time budget. */
public final class CutLoad {
    private CutLoad() {}

    /** The baseline's first launch of a closed block that got through the timed load. */
    public static Optional<Launch> firstTimed(TrialEvidence evidence) {
        return evidence.attempts().stream()
                .filter(Attempt::closed)
                .flatMap(attempt -> attempt.launch(evidence.spec().baselineName()).stream())
                .filter(launch -> launch.record().failure() == null
                        && !launch.requests(Phase.LOAD).isEmpty())
                .findFirst();
    }

    /** How many timed requests each launch had, if that is fewer than the spec's. */
    public static OptionalInt requests(TrialEvidence evidence, RuleSet rules) {
        Traffic traffic = evidence.spec().workload().traffic();
        Integer asked = traffic.requests();
        if (!rules.asks(Procedure.LOAD_FITS_BUDGET)
                || asked == null
                || traffic.durationMs() != null
                || traffic.scheduled()) {
            return OptionalInt.empty();
        }
        return firstTimed(evidence).stream()
                .mapToInt(launch -> launch.requests(Phase.LOAD).size())
                .filter(timed -> timed < asked)
                .findFirst();
    }

    /** As it is being run. */
    public static Workload workload(TrialEvidence evidence, RuleSet rules) {
        Workload asked = evidence.spec().workload();
        return requests(evidence, rules).stream()
                .mapToObj(asked::withRequests)
                .findFirst()
                .orElse(asked);
    }

    public static String sentence(TrialSpec spec, int requests) {
        return "The timed load is cut from " + spec.workload().traffic().requests() + " to "
                + Format.counted(requests, "request")
                + " a launch, to fit the time budget. --no-fit-load keeps it whole.";
    }
}
