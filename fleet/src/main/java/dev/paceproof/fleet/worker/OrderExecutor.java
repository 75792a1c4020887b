package dev.paceproof.fleet.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.campaign.work.Dispatcher;
import dev.paceproof.campaign.work.LocalDispatcher;
import dev.paceproof.campaign.work.StageContext;
import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.fleet.parcel.BuildParcel;
import dev.paceproof.fleet.parcel.ResultParcel;
import dev.paceproof.fleet.parcel.TrialParcel;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.result.SearchResult;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.trial.jobs.Trials;
import dev.paceproof.trial.loop.Progress;
import dev.paceproof.trial.runs.RunIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;

/** Does what an order asks, with the code that a lone server uses. */
record OrderExecutor(Home home, Jail jail, InstantSource clock, Progress progress) {
    private static final int LOG_CHARS = 4 << 20;

    /** A trial that could not be trusted puts its host in doubt. */
    record Done(byte[] parcel, boolean doubtful) {}

    Done run(Order order, String id, byte[] parcel) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(home)) {
            return order.kind() == Order.Kind.BUILD
                    ? new Done(
                            Json.MAPPER.writeValueAsBytes(build(
                                    new Dispatcher.Ticket(id, order.hardware(), order.title()),
                                    BuildParcel.unpack(parcel, home),
                                    scratch.root().resolve("log"))),
                            false)
                    : trial(
                            TrialParcel.unpack(parcel, scratch.folder("sent"), home),
                            order.kind() == Order.Kind.DRY_RUN,
                            scratch);
        }
    }

    private BuildParcel.Answer build(Dispatcher.Ticket ticket, BuildParcel parcel, Path log)
            throws IOException, InterruptedException {
        Dispatcher here = new LocalDispatcher(home, jail, clock, progress::note);
        BuildJob job = parcel.job();
        try {
            if (!parcel.surface().isEmpty()) {
                progress.doing("checking the public API");
                here.checkSurface(ticket, job, parcel.surface(), log);
                return new BuildParcel.Answer(null, null, null, end(log));
            }
            if (job.patch() != null) {
                fillCache(here, ticket, job, log.resolveSibling("baseline.log"));
            }
            progress.doing("building");
            return new BuildParcel.Answer(here.build(ticket, job, log), null, null, end(log));
        } catch (Rejection e) {
            return new BuildParcel.Answer(null, e.reason(), e.sentence(), end(log));
        }
    }

    /** Only a baseline may write the compiler cache, and it may have been built on another host. Once is enough. */
    private void fillCache(Dispatcher here, Dispatcher.Ticket ticket, BuildJob job, Path log)
            throws IOException, InterruptedException {
        progress.doing("building the baseline, for its compiler cache");
        try {
            here.build(
                    ticket,
                    new BuildJob(
                            job.source(),
                            null,
                            job.build(),
                            true,
                            StageContext.baselineTag(job.source().commit()),
                            null,
                            job.toolchain()),
                    log);
        } catch (Rejection e) {
            throw new IOException("this host cannot build the baseline. " + e.sentence(), e);
        }
    }

    private static String end(Path log) {
        String text = SystemText.ofFile(log.toString());
        return new String(text.substring(Math.max(0, text.length() - LOG_CHARS)).getBytes(UTF_8), UTF_8);
    }

    /** It always starts anew: blocks from two hosts could not be compared, and half a trial is never sent. */
    private Done trial(TrialParcel sent, boolean dryRun, Scratch scratch) throws IOException, InterruptedException {
        TrialSpec spec = sent.spec();
        Path out = scratch.folder("out");
        Trials trials = new Trials(home, new RunIndex(scratch.root().resolve("index")), clock, progress, false);
        if (dryRun) {
            Files.writeString(out.resolve(ResultParcel.PLAN), Json.pretty(trials.plan(spec, null, null)));
            return new Done(Archives.pack(out), false);
        }
        RunResult result = trials.run(
                        spec,
                        sent.judgeVersion(),
                        null,
                        out.resolve(ResultParcel.EVIDENCE),
                        RunHeader.ownVersion(),
                        _ -> {})
                .folder()
                .read(RunFolder.RESULT, RunResult.typeOf(Job.of(spec)));
        return new Done(Archives.pack(out), untrusted(result));
    }

    /** Whether the trial is invalid or void, for which its host may be to blame. */
    static boolean untrusted(RunResult result) {
        return switch (result) {
            case CompareResult compare -> compare.verdict() == Verdict.INVALID;
            case QualificationResult qualification -> qualification.verdict() == Verdict.INVALID;
            case AblationResult ablation -> ablation.outcome() == AblationResult.Outcome.INVALID;
            case RoundResult round -> round.outcome() == RoundResult.Outcome.VOID;
            case SearchResult search -> search.outcomeWord().equals(Json.word(Verdict.INVALID));
            case CheckResult _, BenchResult _ -> false;
        };
    }
}
