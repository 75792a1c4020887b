package dev.paceproof.judge.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.bench.Goals;
import dev.paceproof.evidence.bench.Round;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.result.bench.ServerView;
import dev.paceproof.judge.stats.Distribution;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up the rounds of one load as their requests come, in bounded memory. */
final class PointTally {
    private final @Nullable Capabilities engine;
    private final @Nullable Goals goals;
    private final GroupTally all = new GroupTally();
    /** A lone tier is {@link #all}, so that its tokens are not gone through twice. */
    private final Map<String, GroupTally> tiers = new LinkedHashMap<>();

    private final TokenTimeline timeline = new TokenTimeline();
    private final ErrorTally errors = new ErrorTally();
    private final BenchWarnings warnings;
    private final Distribution roundRates = new Distribution();
    private final Map<String, Double> serverCounters = new HashMap<>();
    private @Nullable ClientHealth client;
    private long durationUs;
    private long tokensBeforeRound;
    private long goodRequests;
    private long goodTokens;

    private final int version;

    /** Whether there is one tier and can be no other. */
    private final boolean lone;

    PointTally(BenchSpec spec, @Nullable Capabilities engine, int version) {
        this.version = version;
        this.engine = engine;
        goals = spec.goals();
        warnings = new BenchWarnings(spec.workload());
        Prompts prompts = spec.workload().prompts();
        lone = prompts.tierNames().size() == 1 && prompts.facts().tiers().isEmpty();
        prompts.tierNames().forEach(name -> tiers.put(name, lone ? all : new GroupTally()));
    }

    void add(RequestRecord request) {
        all.add(request);
        if (!lone) {
            tiers.computeIfAbsent(request.tier(), _ -> new GroupTally()).add(request);
        }
        String error = request.error();
        if (error != null) {
            errors.add(error, 1);
            return;
        }
        timeline.add(request, durationUs);
        warnings.add(request);
        if (goals != null && GoalCheck.kept(goals, request)) {
            goodRequests++;
            goodTokens += request.outputTokens();
        }
    }

    void end(Round round) {
        PhaseRecord phase = round.phase();
        durationUs += phase.durationUs();
        if (phase.durationUs() > 0 && all.outputTokens() > tokensBeforeRound) {
            roundRates.add((all.outputTokens() - tokensBeforeRound) * 1e6 / phase.durationUs());
        }
        tokensBeforeRound = all.outputTokens();
        phase.serverCounters().forEach((name, moved) -> serverCounters.merge(name, moved, Double::sum));
        if (client == null || saturation(phase.client()) > saturation(client)) {
            client = phase.client();
        }
        warnings.end(round);
    }

    private static double saturation(ClientHealth health) {
        return health.saturated() ? Double.POSITIVE_INFINITY : requireNonNullElse(health.cpuShare(), 0.0);
    }

    BenchOutcome.Curves curves() {
        Map<String, Measures> byTier = new LinkedHashMap<>();
        tiers.forEach((name, tier) -> byTier.put(name, tier.measures()));
        return new BenchOutcome.Curves(byTier, timeline);
    }

    Figures figures() {
        Figures.Tier totals = all.figures();
        Map<String, Figures.Tier> byTier = new LinkedHashMap<>();
        tiers.forEach((name, tier) -> byTier.put(name, lone ? totals : tier.figures()));
        long completed = totals.requests().completed();
        boolean measured = completed > 0 && durationUs > 0;
        double seconds = durationUs / 1e6;
        long output = totals.tokens().output();
        Long input = totals.tokens().input();
        ServerView server = ServerCounters.view(serverCounters, completed, engine, version);
        return new Figures(
                totals.requests(),
                totals.tokens(),
                seconds,
                measured ? completed / seconds : null,
                measured ? output / seconds : null,
                measured && input != null ? (input + output) / seconds : null,
                measured ? Math.max(timeline.peakPerS(), output / seconds) : null,
                roundRates.summary(),
                goodput(completed + totals.requests().failed(), seconds),
                totals.metrics(),
                totals.perRequest(),
                byTier,
                server,
                client,
                errors.commonestFirst(),
                warnings.warnings(totals, server));
    }

    private Figures.@Nullable Goodput goodput(long requests, double seconds) {
        if (goals == null || requests == 0 || seconds == 0) {
            return null;
        }
        double share = (double) goodRequests / requests;
        // The margin keeps 99 of 100 from missing 99% by the last bit of a double.
        boolean kept = share >= goals.attainment() - 1e-12;
        return new Figures.Goodput(goodRequests, share, goodRequests / seconds, goodTokens / seconds, kept);
    }
}
