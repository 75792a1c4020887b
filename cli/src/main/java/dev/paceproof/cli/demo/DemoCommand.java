package dev.paceproof.cli.demo;

import dev.paceproof.cli.jobs.TrialSession;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.OutputFlags;
import dev.paceproof.cli.options.SandboxFlag;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.spec.input.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = {
            "Sets up llama.cpp and a small real model, and runs two comparisons: a real gain, and a change that damages the output.",
            "Exits 0 when the verdicts are faster and incorrect, else 1."
        },
        footer =
                "%nExamples:%n  paceproof demo%n  paceproof demo ablate%n  paceproof demo campaign%n  paceproof demo --simulated")
public final class DemoCommand implements Callable<Integer> {
    private record Comparison(String example, Verdict expected, CompareResult result) {
        boolean asExpected() {
            return result.verdict() == expected;
        }
    }

    private record Result(
            int format, String kind, String runDir, boolean simulated, boolean passed, List<Comparison> comparisons) {}

    private final Context context;

    private enum Show {
        COMPARE,
        ABLATE,
        QUALIFY,
        CAMPAIGN,
        AGENTS
    }

    @Option(names = "--simulated", description = "Use the simulator, which needs no download.")
    private boolean simulated;

    @Option(
            names = "--model",
            paramLabel = "FILE.gguf",
            description = "Your own model, in place of SmolLM2-135M-Instruct.")
    private @Nullable Path model;

    @Parameters(
            paramLabel = "JOB",
            arity = "0..1",
            description =
                    "compare (the default); ablate or qualify, which run that job's example and exit as it does; campaign, a contest of five patches on a live dashboard; or agents, a contest on long agent traces.")
    private String job = Job.COMPARE.kind();

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "For a contest: the dashboard's port. Default: a free one.")
    private String port = "0";

    @Option(
            names = "--exit",
            description = "For a contest: end with the contest, and close the dashboard. --json does so too.")
    private boolean exit;

    @Mixin
    private SandboxFlag sandbox;

    @Mixin
    private OutputFlags output;

    public DemoCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Show show = Value.ofFlag("JOB", job).choice(Show.class);
        if (show == Show.CAMPAIGN || show == Show.AGENTS) {
            if (simulated || model != null || output.out != null) {
                throw new InputException(
                        "`demo " + Json.word(show)
                                + "` has its own engine, and keeps its evidence in the server's state. Leave out --simulated, --model and --out.");
            }
            return new CampaignDemo(context, show == Show.AGENTS ? ExampleCampaign.AGENTS : ExampleCampaign.SMALL)
                    .run(
                            Value.ofFlag("--port", port).integer(0, 65_535),
                            sandbox.unsandboxedAllowed,
                            output.json,
                            !exit && !output.json);
        }
        if (simulated && model != null) {
            throw new InputException("--simulated uses no model. Leave out --model, or --simulated.");
        }
        Path out = output.out;
        if (out != null) {
            RunFolder.requireUnused(out);
        }
        Job chosen = Job.valueOf(show.name());
        Examples examples = simulated ? Examples.simulated(context) : Examples.real(context, model);
        if (chosen != Job.COMPARE) {
            return new TrialSession(context)
                    .conclude(
                            examples.run(
                                    chosen,
                                    chosen == Job.ABLATE ? "ablation" : "qualification",
                                    _ -> {},
                                    out,
                                    !output.json),
                            output.json);
        }
        List<Comparison> comparisons = List.of(
                compare(examples, simulated ? "gain" : "batching", Verdict.FASTER),
                compare(examples, simulated ? "damage" : "weights-4bit", Verdict.INCORRECT));
        boolean passed = comparisons.stream().allMatch(Comparison::asExpected);
        String folder =
                (out != null ? out : context.home().runs()).toAbsolutePath().toString();
        context.show(
                output.json,
                new Result(RunHeader.FORMAT, "demo", folder, simulated, passed, comparisons),
                () -> page(comparisons, passed));
        return passed ? 0 : 1;
    }

    private Comparison compare(Examples examples, String name, Verdict expected) throws InterruptedException {
        return new Comparison(
                name,
                expected,
                examples.run(name, _ -> {}, output.out == null ? null : output.out.resolve(name), !output.json));
    }

    private Page page(List<Comparison> comparisons, boolean passed) {
        String outcome = passed
                ? "Both verdicts are as expected. `paceproof init` writes a file for a comparison of your own."
                : "A verdict is not the expected one. The gain needs an idle core: see the warnings above, and `paceproof doctor`.";
        return new Page(
                "demo",
                simulated ? "simulated demo" : "demo",
                passed ? Page.Tone.GOOD : Page.Tone.BAD,
                outcome
                        + (simulated
                                ? " The speeds and the damage were planted, and say nothing of any real engine."
                                : ""),
                List.of(new Part.Table(
                        List.of("example", "expected", "verdict"),
                        comparisons.stream()
                                .map(each -> List.of(
                                        each.example(),
                                        Json.word(each.expected()),
                                        Json.word(each.result().verdict())))
                                .toList(),
                        false)),
                List.of());
    }
}
