package dev.paceproof.trial.jobs;

import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.trial.launch.BlockPrompts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Brings the best's last screen from an earlier attempt into a new one, so that the new run's evidence stands by itself. */
final class RememberedLaunch {
    private RememberedLaunch() {}

    /** The spec, without its memory unless that is whole, and is of this very side on this host. */
    static TrialSpec ifStillTrue(TrialSpec spec, TrialIdentity identity, Host host) {
        if (!(spec.plan() instanceof TryPlan plan) || plan.memory() == null) {
            return spec;
        }
        try {
            RunFolder earlier = RunFolder.open(Path.of(plan.memory().runDir()));
            boolean holds = earlier.seals().problems().isEmpty()
                    && earlier.header().host().equals(host)
                    && Objects.equals(
                            new TrialFiles(earlier).identity().sides().get(Side.BASELINE),
                            identity.sides().get(Side.BASELINE));
            return holds ? spec : spec.with(plan.withoutMemory());
        } catch (InputException | DamagedEvidenceException e) {
            return spec.with(plan.withoutMemory());
        }
    }

    static void copyInto(TrialFiles files, TrialSpec spec) {
        if (spec.plan() instanceof TryPlan plan && plan.memory() != null) {
            TryPlan.Memory memory = plan.memory();
            try {
                files.copyAsFirstBlock(
                        RunFolder.open(Path.of(memory.runDir())),
                        memory.block(),
                        memory.attempt(),
                        List.of(BlockPrompts.FIT));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
