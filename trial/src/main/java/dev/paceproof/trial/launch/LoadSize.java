package dev.paceproof.trial.launch;

import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.repeats.CutLoad;
import dev.paceproof.judge.rules.RuleSet;
import java.util.function.Consumer;

/** The timed load of one run. The baseline's first warm-up settles its size for all, and a resumed run finds it in the evidence. */
public final class LoadSize {
    private final TrialSpec spec;
    private final RuleSet rules;
    private Workload workload;
    private boolean settled;
    private Consumer<String> notes = _ -> {};

    LoadSize(TrialSpec spec, RuleSet rules) {
        this.spec = spec;
        this.rules = rules;
        workload = spec.workload();
    }

    /** Called once, before the first launch. */
    public synchronized void recall(TrialEvidence evidence, Consumer<String> listener) {
        notes = listener;
        CutLoad.requests(evidence, rules).ifPresent(requests -> workload = workload.withRequests(requests));
        settled = CutLoad.firstTimed(evidence).isPresent();
    }

    synchronized void settle(Launch warmedUp) {
        if (!settled) {
            settled = true;
            LoadFit.Pace.of(warmedUp, workload)
                    .ifPresent(pace -> LoadFit.requests(spec, rules, pace).ifPresent(requests -> {
                        workload = workload.withRequests(requests);
                        notes.accept(CutLoad.sentence(spec, requests));
                    }));
        }
    }

    public synchronized Workload workload() {
        return workload;
    }
}
