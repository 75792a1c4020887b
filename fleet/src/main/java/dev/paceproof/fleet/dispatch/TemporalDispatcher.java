package dev.paceproof.fleet.dispatch;

import dev.paceproof.campaign.work.Dispatcher;
import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.fleet.parcel.BuildParcel;
import dev.paceproof.fleet.parcel.TrialParcel;
import dev.paceproof.fleet.temporal.Order;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Hands a campaign's work to the fleet, and checks what comes back. */
record TemporalDispatcher(Orders orders, String repository, Home home) implements Dispatcher {
    /** Each waits on a thread of the server's. What is due beyond them waits in the database. */
    static final int MAX_ORDERS = 128;

    /** The patch has passed its other gates on the server, so a worker can have no other reason. */
    private static final Set<Reason> REASONS = Set.of(Reason.BUILD_FAILED, Reason.BUILD_LIMIT, Reason.SURFACE_CHANGED);

    /** No worker starts without a sandbox. */
    @Override
    public boolean sandboxed() {
        return true;
    }

    @Override
    public int parallelism() {
        return MAX_ORDERS;
    }

    @Override
    public void checkSurface(Ticket ticket, BuildJob job, List<String> command, Path log)
            throws Rejection, IOException, InterruptedException {
        answer(ticket, new BuildParcel(job, command), log);
    }

    @Override
    public Builder.Built build(Ticket ticket, BuildJob job, Path log)
            throws Rejection, IOException, InterruptedException {
        Builder.Built built =
                answer(ticket, new BuildParcel(job, List.of()), log).built();
        if (built == null
                || !String.valueOf(built.image()).matches(Pattern.quote(repository) + "@sha256:[0-9a-f]{64}")
                || (job.toolchain() != null && !job.toolchain().equals(built.toolchain()))) {
            throw new IOException("the worker gave no image in " + repository + " from the campaign's toolchain");
        }
        return built;
    }

    private BuildParcel.Answer answer(Ticket ticket, BuildParcel parcel, Path log)
            throws Rejection, IOException, InterruptedException {
        orders.startBuild(ticket, parcel.pack(home));
        BuildParcel.Answer answer =
                Json.MAPPER.readValue(orders.exchange().open(orders.await(ticket)), BuildParcel.Answer.class);
        StateFiles.replace(log, answer.log());
        if (answer.reason() == null) {
            return answer;
        }
        if (!REASONS.contains(answer.reason())) {
            throw new IOException("the worker rejected a patch that had passed here: " + answer.sentence());
        }
        throw new Rejection(answer.reason(), Format.shortened(String.valueOf(answer.sentence()), 500));
    }

    @Override
    public RunFolder trial(Ticket ticket, TrialSpec spec, int judgeVersion, Path folder)
            throws IOException, InterruptedException {
        String sent;
        try (Scratch scratch = Scratch.create(home)) {
            sent = orders.exchange()
                    .put(TrialParcel.ofCampaign(spec, judgeVersion, repository, home)
                            .pack(home, scratch.root().resolve("trial.zip")));
        }
        orders.start(ticket, Order.Kind.ROUND, judgeVersion, sent);
        String returned = orders.await(ticket);
        StateFiles.deleteTree(folder);
        return orders.openResult(returned, sent, folder, home);
    }
}
