package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.SearchPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AddedSide;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.trial.loop.Casting;
import dev.paceproof.trial.loop.Progress;
import dev.paceproof.trial.machine.Machine;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds and identifies a search's sides as it comes to them. */
final class SearchCasting implements Casting {
    private final TrialSpec spec;
    private final SideBuilds builds;
    private final Machine machine;
    private final Progress progress;
    private final Map<String, Side> ready = new HashMap<>();

    /** The spec has its secrets, and its first side is ready. */
    SearchCasting(TrialSpec spec, SideBuilds builds, Machine machine, Progress progress) {
        this.spec = spec;
        this.builds = builds;
        this.machine = machine;
        this.progress = progress;
        spec.sides().forEach(side -> ready.put(side.name(), side));
    }

    @Override
    public AddedSide add(String label, Map<String, String> levels) throws InterruptedException {
        Side wanted = spec.plan(SearchPlan.class).side(label, levels);
        Revision commit = builds.commits(List.of(wanted)).get(label);
        try {
            Side side = builds.build(spec.withSides(List.of(spec.sides().getFirst(), wanted)))
                    .sides()
                    .getLast();
            machine.prepare(side, progress::note);
            Fingerprint fingerprint = machine.fingerprint(side);
            ready.put(label, side);
            return new AddedSide(Secrets.mask(side), levels, fingerprint, commit, null);
        } catch (InputException e) {
            // A disk or a network that fails says nothing of the side, and must leave the run to be resumed.
            if (e.getCause() instanceof IOException) {
                throw e;
            }
            String why = Secrets.of(spec).scrub(String.valueOf(e.getMessage()));
            progress.note(why);
            return new AddedSide(
                    Secrets.mask(wanted),
                    levels,
                    null,
                    commit,
                    why.replaceFirst(" The end of (\\S+):\n", " Its log is $1.\n"));
        }
    }

    @Override
    public Side ready(TrialEvidence evidence, String label) throws InterruptedException {
        if (!ready.containsKey(label)) {
            Side wanted = spec.plan(SearchPlan.class)
                    .side(
                            label,
                            requireNonNull(evidence.identity().added().get(label))
                                    .levels());
            Side side = builds.build(spec.withSides(List.of(spec.sides().getFirst(), wanted)))
                    .sides()
                    .getLast();
            if (!machine.fingerprint(side).equals(evidence.identity().sides().get(label))) {
                throw new InputException(evidence.runDir() + " cannot be resumed: " + Format.quoted(label)
                        + " is no longer what it was. Fix that, or start a new run.");
            }
            machine.prepare(side, progress::note);
            ready.put(label, side);
        }
        return requireNonNull(ready.get(label));
    }
}
