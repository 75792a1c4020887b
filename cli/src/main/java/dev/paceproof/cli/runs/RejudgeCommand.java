package dev.paceproof.cli.runs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.posthoc.Rejudgement;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.RecordedRunFlags;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rejudge",
        description = {
            "Judges a finished run's evidence under another policy, and marks the verdict as chosen after the fact.",
            "It starts no engine, and leaves the run's folder as it was. What no flag sets stays as the run recorded it."
        },
        footer =
                "%nIt exits as the run's own command would with that verdict. See docs/continuing.md.%n%nExample:%n  paceproof rejudge ./evidence --require not-slower --tolerance 3%%")
public final class RejudgeCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "DIR", description = "The run's folder or id, or a round's downloaded ZIP file.")
    private Path run;

    @Mixin
    private final KeyFlags policy = new KeyFlags(RecordedRunFlags.POLICY_KEYS);

    @Option(names = "--json", description = "Print the result as JSON, and nothing else, on standard output.")
    private boolean json;

    @Option(names = "--markdown", paramLabel = "FILE", description = "Write the Markdown here; - is standard output.")
    private @Nullable Path markdown;

    @Option(names = "--html", paramLabel = "FILE", description = "Write the HTML here; - is standard output.")
    private @Nullable Path html;

    @Option(names = "--junit", paramLabel = "FILE", description = "Write JUnit XML here; - is standard output.")
    private @Nullable Path junit;

    public RejudgeCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        return StoredRun.with(context, run, this::rejudge);
    }

    private int rejudge(RunFolder folder) {
        ReportTargets targets = new ReportTargets(context, markdown, html, junit, json);
        targets.requireOutside(folder);
        TrialEvidence evidence = read(folder);
        Settings settings = Settings.of(null);
        policy.applyTo(settings);
        Rejudgement rejudgement = Rejudgement.of(evidence, new RecordedRunFlags(settings).policyOver(evidence.spec()));
        RunKind.Judged judged =
                RunKind.judge(rejudgement.evidence(), folder.seals().digest());
        PostHoc marked = new PostHoc(rejudgement, RunKind.judge(evidence, null).result(), judged);
        targets.deliver(folder, marked.json(), marked.page(), judged.result());
        return judged.result().exitStatus();
    }

    private TrialEvidence read(RunFolder folder) {
        List<String> problems = folder.seals().problems();
        if (!problems.isEmpty()) {
            throw refusal(problems.getFirst() + " `paceproof verify` lists every problem.");
        }
        if (Job.ofKind(folder.header().kind()).isEmpty()) {
            throw refusal("it is no comparison, ablation, qualification or round.");
        }
        if (!folder.finished()) {
            throw refusal(
                    "it has not finished. `paceproof resume` continues it, and `paceproof report` shows its figures so far.");
        }
        return new TrialFiles(folder).read();
    }

    private InputException refusal(String why) {
        return new InputException(run + " cannot be rejudged: " + why);
    }
}
