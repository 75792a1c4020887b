package dev.paceproof.fleet.parcel;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.run.Seals;
import dev.paceproof.evidence.run.Verification;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.trial.planners.BlockPlanners;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** What a worker sends back from a trial: its evidence with the private logs beside it, or a dry run's plan. */
public final class ResultParcel {
    public static final String EVIDENCE = "evidence";
    public static final String PLAN = "plan.json";

    private ResultParcel() {}

    /**
     * Unpacks it, and takes nothing on the worker's word that can be checked: the evidence must be whole, be of the
     * trial that was sent, and give its own result when that is recomputed here.
     */
    public static RunFolder open(InputStream returned, InputStream sent, Path folder, Home home) throws IOException {
        Archives.unpack(returned, folder);
        try (Scratch scratch = Scratch.create(home)) {
            RunFolder run = RunFolder.open(folder.resolve(EVIDENCE));
            List<String> problems = Verification.of(
                            run,
                            intact -> BlockPlanners.of(new TrialFiles(intact).read(), RuleSets.RELEASED)
                                    .result()
                                    .asRecord())
                    .problems();
            if (!problems.isEmpty()) {
                throw refusal(problems.getFirst());
            }
            List<String> loose = run.seals().unsealed("").stream()
                    .filter(name -> !name.equals(Seals.FILE))
                    .toList();
            if (!loose.isEmpty()) {
                throw refusal(Format.quoted(loose.getFirst()) + " is not sealed.");
            }
            requireSameTrial(TrialParcel.read(sent, scratch.root()), run, scratch.root());
            return run;
        } catch (RuntimeException e) {
            throw new IOException("The worker's evidence cannot be read: " + e.getMessage(), e);
        }
    }

    private static void requireSameTrial(TrialParcel sent, RunFolder run, Path parcel) throws IOException {
        TrialSpec spec = sent.spec();
        TrialSpec ran = run.read(RunFolder.SPEC, TrialSpec.class);
        RunHeader header = run.header();
        if (header.judgeVersion() != sent.judgeVersion()) {
            throw refusal("It is of judge version " + header.judgeVersion() + ", and " + sent.judgeVersion()
                    + " was asked for.");
        }
        if (!header.kind().equals(Job.of(spec).kind())
                || !Objects.equals(header.seed(), spec.seed())
                || !new HostPaths(Secrets.mask(spec, spec.seed()))
                        .portable(spec)
                        .equals(new HostPaths(ran).portable(spec))) {
            throw refusal("It is of another trial than the one that was sent.");
        }
        TrialIdentity identity = new TrialFiles(run).identity();
        for (Fingerprint side : identity.sides().values()) {
            if (sent.weightHashes().entrySet().stream()
                    .anyMatch(weight -> !weight.getValue().equals(side.files().get("weights " + weight.getKey())))) {
                throw refusal("It ran on other weights.");
            }
        }
        String dataset = spec.workload().prompts().dataset();
        if (dataset != null && !identity.files().containsValue(DatasetFiles.hash(parcel.resolve(dataset)))) {
            throw refusal("It ran on another dataset.");
        }
    }

    private static IOException refusal(String why) {
        return new IOException("The worker's evidence is refused. " + why);
    }
}
