package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.engine.source.CommitRange;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.SideKeys;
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
        name = "bisect",
        description = "Finds the commit, image or wheel that made an engine slower or wrong.",
        footer = {
            "%nExit status: 0 with a culprit; 1 the ends do not differ, or skipped versions hide it; 2 a wrong call;",
            "4 undecided; 5 an end does not run.",
            "%nExample:",
            "  paceproof bisect engine.yaml --good v1.4 --bad main"
        })
public final class BisectCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "FILE", description = "A spec with a source, or with versions. See docs/bisect.md.")
    private Path file;

    @Option(
            names = "--good",
            paramLabel = "REF",
            description = "A commit that is good, or the label of such a version.")
    private @Nullable String good;

    @Option(names = "--bad", paramLabel = "REF", description = "A later one that is slower or wrong.")
    private @Nullable String bad;

    @Option(
            names = "--sandbox",
            description =
                    "Build and run the commits in the sandbox. Without it, they run with your rights, and build incrementally.")
    private boolean sandbox;

    @Mixin
    private final KeyFlags sides = new KeyFlags(List.of(JobKeys.START_TIMEOUT));

    @Mixin
    private JobFlags flags;

    public BisectCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        TrialSpec spec = flags.read(context, Job.BISECT, flags.settings(Job.BISECT, file, sides::applyTo));
        List<Side> listed = spec.plan(BisectPlan.class).versions();
        List<Side> versions = listed.isEmpty() ? commits(spec.sides().getFirst()) : between(listed);
        return flags.start(
                context,
                spec.withSides(versions.subList(0, 1))
                        .with(new BisectPlan(versions))
                        .withEachSide(side -> side.trusted(flags.here() && !sandbox)),
                RuleSets.RELEASED.latest().version(),
                file,
                null,
                _ -> {});
    }

    private List<Side> commits(Side engine) throws IOException, InterruptedException {
        Origin origin = engine.origin().orElse(null);
        if (origin == null || good == null || bad == null) {
            throw new InputException(
                    file
                            + " lists no versions. Add them, good end first, or add source: {repo: FOLDER} and give --good REF and --bad REF.");
        }
        return CommitRange.between(
                        origin.source().repo(),
                        SideKeys.REF.read(Value.ofFlag("--good", good)),
                        SideKeys.REF.read(Value.ofFlag("--bad", bad)))
                .stream()
                .map(commit -> engine.named(commit)
                        .from(origin.from(new Source(origin.source().repo(), commit))))
                .toList();
    }

    private List<Side> between(List<Side> listed) {
        List<String> labels = listed.stream().map(Side::name).toList();
        int from = good == null ? 0 : labels.indexOf(good);
        int to = bad == null ? labels.size() - 1 : labels.indexOf(bad);
        if (from < 0 || to <= from) {
            throw new InputException(
                    "--good and --bad must be labels of " + file + "'s versions, the good one first. It has "
                            + Format.shortened(String.join(", ", labels), 300) + ".");
        }
        return listed.subList(from, to + 1);
    }
}
