package dev.paceproof.campaign.work;

import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.engine.source.Tree;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.Shortage;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.trial.jobs.Trials;
import dev.paceproof.trial.loop.Progress;
import dev.paceproof.trial.runs.RunIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;

/** Does the work on this machine, under its lock, so that no build disturbs a trial. The consumer hears how trials go. */
public record LocalDispatcher(Home home, Jail jail, InstantSource clock, Consumer<String> notes)
        implements Dispatcher, Progress {
    @Override
    public boolean sandboxed() {
        return jail.sandboxed();
    }

    @Override
    public int parallelism() {
        return 1;
    }

    @Override
    public void checkSurface(Ticket ticket, BuildJob job, List<String> command, Path log)
            throws Rejection, IOException, InterruptedException {
        Commit commit = Commit.of(job.source(), home);
        try (MachineLock _ = MachineLock.acquire(notes);
                Tree tree = commit.patched(job.patch())) {
            new Builder(home, jail).checkSurface(commit, tree, job.build(), command, log);
        }
    }

    @Override
    public Builder.Built build(Ticket ticket, BuildJob job, Path log)
            throws Rejection, IOException, InterruptedException {
        try (MachineLock _ = MachineLock.acquire(notes)) {
            return new Builder(home, jail).build(job, log);
        }
    }

    /** It is listed in its folder and not among the local runs, since a running round's prompts are secret. */
    @Override
    public RunFolder trial(Ticket ticket, TrialSpec spec, int judgeVersion, Path folder)
            throws IOException, InterruptedException {
        Trials trials = new Trials(home, new RunIndex(folder.resolve("index")), clock, this, !jail.sandboxed());
        Path evidence = folder.resolve("evidence");
        if (Files.exists(evidence.resolve("blocks"))) {
            try {
                return trials.resume(RunFolder.open(evidence), false, _ -> spec).folder();
            } catch (InputException e) {
                if (Shortage.behind(e).isPresent()) {
                    throw e;
                }
                // An upgrade may have changed the host or a side's identity, which is no reason to make the round void.
                notes.accept(ticket.title() + " starts anew. " + e.getMessage());
            }
        }
        StateFiles.deleteTree(evidence);
        return trials.run(spec, judgeVersion, null, evidence, RunHeader.ownVersion(), _ -> {})
                .folder();
    }

    @Override
    public void doing(String activity) {
        // A server's log takes only the lines that last.
    }

    @Override
    public void note(String line) {
        notes.accept(line);
    }
}
