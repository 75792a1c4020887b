package dev.paceproof.fleet.worker;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.campaign.work.Threads;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.judge.ablation.Control;
import dev.paceproof.trial.jobs.Trials;
import dev.paceproof.trial.loop.Progress;
import dev.paceproof.trial.runs.RunIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a host shows that it can measure: it screens one engine against itself.
 *
 * @param spec gives a trial with a fresh seed, whose first side is that engine
 * @param every how old a pass may be when a trial starts
 */
public record ControlRun(Supplier<TrialSpec> spec, double maxDrift, Duration every) {
    private static final Logger LOG = LoggerFactory.getLogger(ControlRun.class);

    /** Why the host failed, if it did. The last run's evidence stays in the state folder. */
    Optional<String> failure(Home home, InstantSource clock, Progress progress) throws InterruptedException {
        Path folder = home.root().resolve("control");
        try {
            StateFiles.deleteTree(folder);
            TrialSpec given = spec.get();
            Control control =
                    new Control(new Trials(home, new RunIndex(folder.resolve("index")), clock, progress, false)
                            .run(
                                    Control.spec(given, given.sides().getFirst()::named),
                                    null,
                                    folder.resolve("evidence"),
                                    RunHeader.ownVersion(),
                                    _ -> {})
                            .evidence());
            return control.failure().or(() -> control.unsteadiness(maxDrift));
        } catch (IOException | RuntimeException e) {
            Threads.requireRunning();
            LOG.error("The control run could not be made.", e);
            return Optional.of("It could not be run: " + requireNonNullElse(e.getMessage(), e.toString()));
        }
    }
}
