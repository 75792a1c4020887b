package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.dataset.Dataset;
import dev.paceproof.load.dataset.table.RowOrder;
import dev.paceproof.load.dataset.table.Table;
import dev.paceproof.load.plan.RequestPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses a dataset's rows for each phase. A seed's phases take different stretches of one order, and so share no row while the file lasts. */
record DatasetPlans(
        Dataset dataset,
        Workload workload,
        Style style,
        int contextTokens,
        @Nullable TierPools tiers) {
    /** How many draws are made ahead for a load that a duration ends. They start over after that. */
    private static final int OPEN_ENDED_DRAWS = 1 << 16;

    /** A replay keeps its own mix of tiers. */
    static boolean drawsByTier(Workload workload) {
        DatasetOptions options = workload.prompts().options();
        return options.tiering() != null
                && workload.traffic().arrivals() != Traffic.Arrivals.TRACE
                && !Boolean.FALSE.equals(options.shuffle());
    }

    static List<Double> weights(Prompts prompts) {
        List<Double> given = requireNonNull(prompts.options().tiering()).weights();
        return given.isEmpty() ? Collections.nCopies(prompts.tierNames().size(), 1.0) : given;
    }

    RequestPlan timed(long seed, long textSeed) {
        Traffic traffic = workload.traffic();
        boolean repeat = (traffic.requests() != null || traffic.durationMs() != null)
                && traffic.arrivals() != Traffic.Arrivals.TRACE;
        return plan(
                traffic,
                new FileConversations.Limits(repeat, wholeRows().orElse(Integer.MAX_VALUE), Integer.MAX_VALUE),
                seed,
                0,
                textSeed);
    }

    /** Nothing where it would take rows of the timed load. Only a session's first turns are sent, so that the slots fill. */
    Optional<RequestPlan> warmup(Traffic traffic, long seed, long textSeed) {
        int requests = requireNonNull(traffic.requests());
        boolean spare = !dataset.survey().hasText()
                || (shuffles(workload.traffic()) && timedRows() != null && hasSpare(timedRows() + requests));
        return spare
                ? Optional.of(plan(
                        traffic,
                        new FileConversations.Limits(
                                true, Integer.MAX_VALUE, workload.prompts().turns()),
                        seed,
                        -requests,
                        textSeed))
                : Optional.empty();
    }

    RequestPlan untimed(Traffic traffic, long seed, long textSeed) {
        return plan(
                traffic,
                new FileConversations.Limits(true, Integer.MAX_VALUE, Integer.MAX_VALUE),
                seed,
                requireNonNullElse(timedRows(), 0),
                textSeed);
    }

    private boolean hasSpare(int rows) {
        if (tiers == null || !drawsByTier(workload)) {
            return dataset.size() >= rows;
        }
        List<Double> weights = weights(workload.prompts());
        double total = weights.stream().mapToDouble(Double::doubleValue).sum();
        return IntStream.range(0, weights.size())
                .allMatch(i -> tiers.pools().get(i).rows().length >= Math.ceil(rows * weights.get(i) / total));
    }

    /** The most rows that the timed load takes; null where that is not known. */
    private @Nullable Integer timedRows() {
        return wholeRows().isPresent()
                ? Integer.valueOf(wholeRows().getAsInt())
                : workload.traffic().requests();
    }

    /** For a load that has neither a number of requests nor a duration, and is no replay of a whole trace. */
    OptionalInt wholeRows() {
        Traffic traffic = workload.traffic();
        int rows = workload.prompts().facts().rows();
        if (traffic.requests() != null
                || traffic.durationMs() != null
                || (rows == 0 && traffic.arrivals() == Traffic.Arrivals.TRACE)) {
            return OptionalInt.empty();
        }
        return OptionalInt.of(
                rows > 0
                        ? rows
                        : Math.min(dataset.size(), Math.max(16, 2 * requireNonNullElse(traffic.concurrency(), 1))));
    }

    /** A trace keeps its order, which holds its timing and its reuse of prefixes. */
    private boolean shuffles(Traffic traffic) {
        return traffic.arrivals() != Traffic.Arrivals.TRACE
                && requireNonNullElse(
                        workload.prompts().options().shuffle(), dataset.survey().hasText());
    }

    private RequestPlan plan(Traffic traffic, FileConversations.Limits limits, long seed, int start, long textSeed) {
        Prompts prompts = workload.prompts();
        Integer requests = traffic.requests();
        double turns = Math.min(
                limits.turns(), Math.max(prompts.turns(), prompts.facts().turnsPerRow()));
        Integer count = requests != null
                ? Integer.valueOf((int) Math.ceil(requests / turns))
                : limits.rows() < Integer.MAX_VALUE ? Integer.valueOf(limits.rows()) : null;
        long rowSeed = Seeds.derive(seed, "rows");
        RowDraw draw = tiers != null && drawsByTier(workload)
                ? byTier(tiers, count, start, rowSeed)
                : new RowDraw(
                        dataset, shuffles(traffic) ? rotated(dataset.shuffled(rowSeed), start) : null, Map.of(), tiers);
        boolean sharesPrefixes = prompts.usesPrefixCache()
                || (prompts.reading() == null && dataset.survey().hasBlockIds());
        return new ConversationPlan(
                new FileConversations(
                        draw, new RowRequests(workload.with(traffic), style, textSeed), contextTokens, limits),
                traffic,
                count,
                sharesPrefixes,
                textSeed);
    }

    /** Before a start of 0 come the last rows. */
    private static int[] rotated(int[] order, int start) {
        return IntStream.range(0, order.length)
                .map(i -> order[Math.floorMod(start + i, order.length)])
                .toArray();
    }

    private RowDraw byTier(TierPools pools, @Nullable Integer count, int start, long seed) {
        List<Double> weights = weights(workload.prompts());
        double total = weights.stream().mapToDouble(Double::doubleValue).sum();
        Map<Integer, String> tierOfRow = new HashMap<>();
        List<int[]> orders = new ArrayList<>();
        for (TierPools.Pool pool : pools.pools()) {
            double share = start * weights.get(orders.size()) / total;
            orders.add(rotated(
                    RowOrder.shuffled(pool.rows(), new SplittableRandom(Seeds.derive(seed, pool.tier()))),
                    (int) (start < 0 ? Math.floor(share) : Math.ceil(share))));
            Arrays.stream(pool.rows()).forEach(row -> tierOfRow.put(row, pool.tier()));
        }
        int draws = count == null ? OPEN_ENDED_DRAWS : Math.min(count, Table.MAX_SAMPLED_ROWS);
        TierMix mix = new TierMix(weights, draws, Seeds.derive(seed, "tiers", start));
        int[] taken = new int[orders.size()];
        int[] order = IntStream.generate(mix::next)
                .limit(draws)
                .filter(tier -> orders.get(tier).length > 0)
                .map(tier -> orders.get(tier)[taken[tier]++ % orders.get(tier).length])
                .toArray();
        return new RowDraw(dataset, order, tierOfRow, pools);
    }
}
