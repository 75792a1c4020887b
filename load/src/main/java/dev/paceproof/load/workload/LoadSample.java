package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.DatasetFacts;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.dataset.Dataset;
import dev.paceproof.load.dialect.RequestEncoder;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a workload would send, from its first requests and with no server.
 *
 * @param promptChars the mean of a request
 * @param outputTokens the mean that is asked for
 * @param requests in one timed load; null where that depends on the server's speed
 */
public record LoadSample(
        double promptChars, double outputTokens, @Nullable Long requests, Preview preview) {
    private static final int MOST_REQUESTS = 64;
    private static final int MOST_REQUESTS_OF_A_FILE = 1000;
    private static final long MOST_CHARS = 16_000_000;

    /**
     * What a dry run shows of it.
     *
     * @param format null for synthetic prompts
     * @param timeUnit null unless a replay's times are plain numbers
     * @param blockTokens null where the rows name no blocks
     * @param lastArrivalMs of the requests that were looked at; null with no schedule
     * @param inputTokens estimated, at four characters a token
     * @param tiers how many of those requests each has
     * @param firstRequest its body, less the fields that depend on the server
     */
    public record Preview(
            @Nullable String format,
            DatasetOptions.@Nullable TimestampUnit timeUnit,
            @Nullable Integer blockTokens,
            boolean prefixCache,
            int requestsSeen,
            int conversationsSeen,
            @Nullable Double lastArrivalMs,
            Range inputTokens,
            Range outputTokens,
            Map<String, Integer> tiers,
            JsonNode firstRequest,
            List<String> notes) {}

    public record Range(long min, long mean, long max) {
        static Range of(LongSummaryStatistics values) {
            return new Range(values.getMin(), Math.round(values.getAverage()), values.getMax());
        }
    }

    public static LoadSample of(Workload workload, long seed) {
        Planner planner = Planner.fit(workload, TokenCosts.GUESS, null).withScriptedHistory();
        Optional<Dataset> dataset = planner.file().map(DatasetPlans::dataset);
        boolean madeUp = dataset.filter(file -> file.survey().hasText()).isEmpty();
        LongSummaryStatistics chars = new LongSummaryStatistics();
        LongSummaryStatistics input = new LongSummaryStatistics();
        LongSummaryStatistics output = new LongSummaryStatistics();
        Map<String, Integer> tiers = new LinkedHashMap<>();
        workload.prompts().tierNames().forEach(tier -> tiers.put(tier, 0));
        int most = dataset.isPresent() ? MOST_REQUESTS_OF_A_FILE : MOST_REQUESTS;
        int conversations = 0;
        Double lastArrivalMs = null;
        try (RequestPlan plan = planner.timed(seed)) {
            PlannedRequest first = requireNonNull(plan.next());
            for (PlannedRequest request = first; request != null; ) {
                long promptChars = TierPools.chars(request.prompt());
                chars.accept(promptChars);
                input.accept(
                        madeUp
                                ? words(request.prompt())
                                : (long) Math.ceil(promptChars / TierPools.USUAL_CHARS_PER_TOKEN));
                output.accept(request.maxTokens());
                tiers.merge(request.tier(), 1, Integer::sum);
                lastArrivalMs =
                        request.arrivalUs() == null ? lastArrivalMs : Double.valueOf(request.arrivalUs() / 1000.0);
                PlannedRequest.FollowUp next = request.followUp();
                conversations += next == null ? 1 : 0;
                request = chars.getCount() == most || chars.getSum() >= MOST_CHARS
                        ? null
                        : next != null ? next.after("") : plan.next();
            }
            DatasetFacts facts = workload.prompts().facts();
            return new LoadSample(
                    chars.getAverage(),
                    output.getAverage(),
                    requests(workload, planner),
                    new Preview(
                            dataset.map(Dataset::format).orElse(null),
                            dataset.filter(file -> file.survey().needsTimeUnit()
                                            && workload.traffic().arrivals() == Traffic.Arrivals.TRACE)
                                    .map(_ -> facts.timeUnit())
                                    .orElse(null),
                            dataset.filter(file -> file.survey().hasBlockIds())
                                    .map(_ -> facts.blockTokens())
                                    .orElse(null),
                            plan.sharesPrefixes(),
                            (int) chars.getCount(),
                            Math.max(1, conversations),
                            lastArrivalMs,
                            Range.of(input),
                            Range.of(output),
                            tiers,
                            RequestEncoder.preview(workload, first),
                            plan.notes()));
        }
    }

    /** With no server, a story has a word or a mark for each token. */
    private static long words(Prompt prompt) {
        return 1
                + prompt.text()
                        .chars()
                        .filter(next -> next == ' ' || next == '.' || next == ',')
                        .count();
    }

    private static @Nullable Long requests(Workload workload, Planner planner) {
        Integer requests = workload.traffic().requests();
        Long durationMs = workload.traffic().durationMs();
        Double ratePerS = workload.traffic().ratePerS();
        if (durationMs == null) {
            return requests != null
                    ? Long.valueOf(requests)
                    : planner.file()
                            .map(file -> Math.round(file.wholeRows().orElseGet(file.dataset()::size)
                                    * workload.prompts().facts().turnsPerRow()))
                            .orElse(0L);
        }
        return ratePerS == null
                ? null
                : Long.valueOf(Math.min(
                        (long) Math.ceil(ratePerS * durationMs / 1000),
                        requireNonNullElse(requests, Integer.MAX_VALUE)));
    }
}
