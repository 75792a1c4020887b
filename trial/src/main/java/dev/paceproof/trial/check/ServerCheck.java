package dev.paceproof.trial.check;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.check.CheckJudgement;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.trial.launch.Activity;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.launch.LaunchContext;
import dev.paceproof.trial.launch.LaunchRequest;
import dev.paceproof.trial.launch.Turns;
import dev.paceproof.trial.machine.LocalMachine;
import dev.paceproof.trial.machine.Machine;
import dev.paceproof.trial.runs.RunIndex;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks one server, by itself or against a reference, and leaves evidence like a comparison's. */
public final class ServerCheck {
    /** The reference is copied into the evidence, so that the result can be recomputed without it. */
    private static final String AGAINST = "against.json";

    private final Machine machine;
    private final Home home;
    private final InstantSource clock;
    private final Consumer<Supplier<String>> doing;

    public ServerCheck(Home home, InstantSource clock, Consumer<Supplier<String>> doing) {
        this(new LocalMachine(home), home, clock, doing);
    }

    public ServerCheck(Machine machine, Home home, InstantSource clock, Consumer<Supplier<String>> doing) {
        this.machine = machine;
        this.home = home;
        this.clock = clock;
        this.doing = doing;
    }

    public RunFolder run(TrialSpec spec, @Nullable Reference reference, @Nullable Path out, String version)
            throws InterruptedException {
        if (reference == null) {
            Planner.check(spec.workload());
        }
        Side side = spec.side(Side.CANDIDATE);
        RunHeader header = RunHeader.start(
                CheckJudgement.KIND,
                RuleSets.RELEASED.latest().version(),
                spec.name(),
                spec.seed(),
                machine.describe(),
                version,
                clock);
        TrialFiles files =
                new TrialFiles(new RunIndex(home.runs()).create(out, header, Secrets.mask(spec, header.seed())));
        RunFolder folder = files.folder();
        Fingerprint fingerprint = machine.fingerprint(side);
        files.writeIdentity(new TrialIdentity(new TreeMap<>(Map.of(side.name(), fingerprint)), null, new TreeMap<>()));
        if (reference != null) {
            folder.write(AGAINST, reference);
            folder.seals().add(AGAINST);
        }
        long startNs = machine.clock().nanoTime();
        BlockPlan plan = BlockPlan.check(header.seed());
        machine.launch(
                LaunchContext.of(spec, RuleSets.RELEASED.latest(), files, home, clock, reference),
                new LaunchRequest(
                        side,
                        fingerprint,
                        plan,
                        null,
                        (_, _) -> List.of(),
                        Turns.ALONE,
                        activity -> doing.accept(() -> withTimeLeft(activity))));
        long elapsedMs = (machine.clock().nanoTime() - startNs) / 1_000_000;
        files.closeBlock(plan.block(), plan.attempt(), new BlockRecord(false, plan.order(), elapsedMs, elapsedMs));
        files.writeEnding(new Ending(Ending.Reason.JUDGED, "", elapsedMs));
        folder.finish(judge(folder));
        return folder;
    }

    private static String withTimeLeft(Activity activity) {
        long leftMs = activity.leftMs();
        return "server: " + activity.words() + (leftMs == 0 ? "" : "; " + Format.duration(leftMs) + " or more left");
    }

    /** The result, from the rest of the evidence alone. */
    public static CheckResult judge(RunFolder folder) {
        return CheckJudgement.of(
                new TrialFiles(folder).read(),
                folder.seals().names().contains(AGAINST) ? folder.read(AGAINST, Reference.class) : null);
    }
}
