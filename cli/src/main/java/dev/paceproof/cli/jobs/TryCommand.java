package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Flag;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.trial.ledger.Ledger;
import dev.paceproof.trial.ledger.NextAttempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "try",
        description = {
            "Judges the working tree, or a command line, against the best so far.",
            "A change that is broken or not promising costs one launch. One that survives is proved on fresh launches, and becomes the best."
        },
        footer = {
            "%nExit status: 0 promoted; 1 no gain; 2 a wrong call; 3 incorrect; 4 inconclusive; 5 invalid.",
            "%nExample:",
            "  paceproof try engine.yaml --note 'fuse the two norms'"
        })
public final class TryCommand implements Callable<Integer> {
    private static final int LONGEST_NOTE = 2000;

    private final Context context;

    @Parameters(paramLabel = "FILE", description = "A comparison's file, with no candidate. See docs/try.md.")
    private Path file;

    @Mixin
    private final KeyFlags sides = new KeyFlags(List.of(
            JobKeys.CANDIDATE_COMMAND.withFlag(
                    Flag.of("--candidate", "X").withHelp("A command line to try, in place of the working tree.")),
            JobKeys.START_TIMEOUT));

    @Option(names = "--note", paramLabel = "TEXT", description = "What this attempt changes, for the ledger.")
    private String note = "";

    @Option(
            names = "--ledger",
            paramLabel = "DIR",
            description = "The folder that keeps the attempts. Default: one for this file, under PACEPROOF_HOME.")
    private @Nullable Path folder;

    @Option(
            names = "--total",
            description =
                    "Try nothing. Compare the best with the original in full, for the total gain with its interval.")
    private boolean total;

    @Mixin
    private JobFlags flags;

    public TryCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (note.length() > LONGEST_NOTE) {
            throw new InputException("--note is past the limit of " + LONGEST_NOTE + " characters. Shorten it.");
        }
        Settings settings = flags.settings(Job.TRY, file, sides::applyTo);
        TrialSpec given = flags.read(context, Job.TRY, settings);
        if (!total
                && given.side(Side.CANDIDATE).origin().isEmpty()
                && !settings.isOverridden(JobKeys.CANDIDATE_COMMAND)) {
            throw new InputException(
                    file
                            + " names no working tree to try. Add source: {repo: .}, and a build if it needs one, or give --candidate a command line.");
        }
        Ledger ledger = folder != null ? new Ledger(folder) : Ledger.usualFor(file, context.home());
        boolean fresh = !Files.exists(ledger.folder());
        try (MachineLock _ = ledger.lock(context::say)) {
            NextAttempt next = new NextAttempt(ledger, given, context.home(), context.clock(), context::say);
            NextAttempt.Prepared prepared = total ? next.total(flags.here()) : next.attempt(note, flags.here());
            context.say("Ledger: " + ledger.folder());
            return flags.start(
                    context,
                    prepared.spec(),
                    prepared.terms().judgeVersion(),
                    file,
                    ledger.folder().resolve(prepared.entry().runDir()),
                    run -> next.record(prepared, run));
        } finally {
            // A dry run, or a call that was refused, leaves no ledger behind.
            if (fresh
                    && ledger.terms().isEmpty()
                    && !Files.exists(ledger.folder().resolve("attempts"))) {
                StateFiles.deleteTree(ledger.folder());
            }
        }
    }
}
