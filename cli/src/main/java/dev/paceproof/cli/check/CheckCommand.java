package dev.paceproof.cli.check;

import dev.paceproof.cli.log.Log;
import dev.paceproof.cli.options.AddedFiles;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.cli.options.OutputFlags;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.cli.options.WorkloadFlags;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.report.check.CheckPage;
import dev.paceproof.report.page.Page;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.CheckSpecReader;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.SideKeys;
import dev.paceproof.trial.check.ServerCheck;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Runs the correctness checks on one server, by itself or against a saved reference.",
        footer = {
            "%nExit status: 0 passed; 2 a wrong call; 3 failed.",
            "%nExample:",
            "  paceproof check --url http://127.0.0.1:8000 --save stock.json",
            "  paceproof check --url http://127.0.0.1:8000 --against stock.json"
        })
public final class CheckCommand implements Callable<Integer> {
    private final Context context;

    @Option(names = "--url", required = true, paramLabel = "URL", description = "The server, with or without /v1.")
    private String url = "";

    @Option(names = "--save", paramLabel = "FILE", description = "Record the server's answers as a reference.")
    private @Nullable Path save;

    @Option(
            names = "--against",
            paramLabel = "FILE",
            description = "Hold the server to a reference, or to an earlier check's folder.")
    private @Nullable Path against;

    @Mixin
    private OutputFlags output;

    @Mixin
    private final KeyFlags checks = KeyFlags.ofChecks();

    @Mixin
    private WorkloadFlags workload;

    public CheckCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        Reference reference = against == null ? null : ReferenceFiles.read(against);
        Settings settings = Settings.of(null);
        settings.override(JobKeys.CANDIDATE.at(SideKeys.URL), "--url", url);
        checks.applyTo(settings);
        workload.applyTo(settings);
        TrialSpec spec = CheckSpecReader.read(
                settings,
                context.environment(),
                context.datasets(),
                RunHeader.drawSeed(),
                reference == null ? null : reference.spec());
        Log.conceal(Secrets.of(spec));
        if (save != null) {
            ReferenceFiles.requireWritable(save);
        }

        RunFolder folder;
        try (StatusLine status = new StatusLine(context)) {
            status.keep("Checking " + Secrets.maskText(url) + ".");
            folder = new ServerCheck(context.home(), context.clock(), status::update)
                    .run(spec, reference, output.out, Context.version());
        }
        CheckResult result = folder.read(RunFolder.RESULT, CheckResult.class);
        Page page = CheckPage.of(result, folder.header(), folder.seals().digest());
        ReportFiles.write(page, folder.root());
        context.show(output.json, result, () -> page);
        context.say("Report: " + folder.root().resolve(ReportFiles.HTML));
        if (save != null) {
            context.say(
                    ReferenceFiles.write(folder, save)
                            ? "Saved the reference: " + save
                            : "No reference was saved, since the server did not get through the check.");
            if (Files.exists(save)) {
                AddedFiles.warnIfInside(context, folder, save);
            }
        }
        return result.passed() ? 0 : 3;
    }
}
