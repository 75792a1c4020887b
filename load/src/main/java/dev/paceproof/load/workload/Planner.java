package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Prompts.Tier;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.dataset.Dataset;
import dev.paceproof.load.dataset.Rows;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.schedule.Slots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A workload fitted to a server's tokenizer. It keeps no reference to the server, and each plan is a pure function of
 * its seed, so one planner serves both sides of a comparison through all their launches.
 */
public final class Planner {
    /** The length of the stories that warm a server up when a dataset has no rows to spare. */
    private static final int STAND_IN_TOKENS = 128;

    /** What was measured of a server, from which a planner can be made again. */
    public record Fit(TokenCosts costs, int contextTokens, boolean guessed, Riders riders) {}

    private final Workload workload;
    private final TokenCosts costs;
    private final @Nullable Dataset dataset;
    private final Style style;
    private final int contextTokens;
    private final boolean guessed;
    private final Riders riders;

    private Planner(
            Workload workload,
            @Nullable Dataset dataset,
            TokenCosts costs,
            Style style,
            int contextTokens,
            boolean guessed,
            Riders riders) {
        this.costs = costs;
        this.riders = riders;
        this.workload = workload;
        this.dataset = dataset;
        this.style = style;
        this.contextTokens = contextTokens;
        this.guessed = guessed;
    }

    /**
     * Finds what is wrong with a workload without a server.
     *
     * @throws InputException for a dataset that cannot be used, or a prefix as long as its prompt
     */
    public static void check(Workload workload) {
        checkedDataset(workload);
    }

    /** Whether the prompts come from a trace: a file of lengths with their times. */
    public static boolean isTimedTrace(Prompts prompts) {
        String file = prompts.dataset();
        return file != null && Dataset.isTimedTrace(Path.of(file), prompts.datasetFormat());
    }

    private static @Nullable Dataset checkedDataset(Workload workload) {
        Prompts prompts = workload.prompts();
        boolean replay = workload.traffic().arrivals() == Traffic.Arrivals.TRACE;
        if (prompts.dataset() != null) {
            return Dataset.open(Path.of(prompts.dataset()), prompts.datasetFormat(), replay);
        }
        if (replay) {
            throw new InputException("Trace arrivals need a file with timestamps. Give one as the dataset.");
        }
        for (Tier tier : prompts.tiers()) {
            if (prompts.sharedPrefixTokens() >= tier.inputTokens()) {
                throw new InputException(
                        "A shared prefix of %d tokens leaves nothing of a prompt of %d. The input length includes the prefix: raise it."
                                .formatted(prompts.sharedPrefixTokens(), tier.inputTokens()));
            }
        }
        return null;
    }

    /**
     * Measures the server's chat template and tokenizer, where text has to be made.
     *
     * @throws InputException as {@link #check} does, and for a tier that does not fit the server's context
     */
    public static Planner fit(Workload workload, Server server, Capabilities capabilities)
            throws IOException, InterruptedException {
        return fit(workload, server, capabilities, false);
    }

    /** The same, measuring even under a dataset when {@link #stories} will be asked for. */
    public static Planner fit(Workload workload, Server server, Capabilities capabilities, boolean forStories)
            throws IOException, InterruptedException {
        Dataset dataset = checkedDataset(workload);
        boolean makesText = forStories || dataset == null || !dataset.firstRow().hasText();
        Optional<TokenCosts> costs =
                makesText ? ServerCounts.measure(workload, server, capabilities) : Optional.empty();
        return of(
                workload,
                dataset,
                costs.orElse(TokenCosts.GUESS),
                capabilities.contextTokens(),
                makesText && costs.isEmpty());
    }

    /** The same, from costs that are already known. */
    static Planner fit(Workload workload, TokenCosts costs, @Nullable Integer contextTokens) {
        return of(workload, checkedDataset(workload), costs, contextTokens, false);
    }

    public Fit fit() {
        return new Fit(costs, contextTokens, guessed, riders);
    }

    public static Planner restore(Workload workload, Fit fit) {
        Planner bare = fit(workload, fit.costs(), fit.contextTokens());
        return new Planner(
                workload, bare.dataset, fit.costs(), bare.style, fit.contextTokens(), fit.guessed(), fit.riders());
    }

    private static Planner of(
            Workload workload,
            @Nullable Dataset dataset,
            TokenCosts costs,
            @Nullable Integer context,
            boolean guessed) {

        Style style = new Style(new SyntheticText(costs, workload.request().api()), costs.templateTokens(), false);
        if (dataset == null && context != null) {
            workload.prompts().tiers().forEach(tier -> requireRoom(workload.prompts(), tier, style, context));
        }
        return new Planner(
                workload, dataset, costs, style, requireNonNullElse(context, Integer.MAX_VALUE), guessed, Riders.NONE);
    }

    private static void requireRoom(Prompts prompts, Tier tier, Style style, int contextTokens) {
        long text = style.textTokens(tier.inputTokens() + (int) (tier.inputTokens() * prompts.lengthSpread()));
        long output = prompts.outputTokens() + (long) (prompts.outputTokens() * prompts.lengthSpread());
        long needed = style.templateTokens()
                + prompts.turns() * (text + output)
                - (prompts.turns() - 1L) * prompts.sharedPrefixTokens();
        if (needed > contextTokens) {
            throw new InputException(
                    "Prompts of %d tokens with answers of %d%s need a context of %d, and the server has %d for a request. Lower the input or output tokens, or give the server a larger context."
                            .formatted(
                                    tier.inputTokens(),
                                    prompts.outputTokens(),
                                    prompts.turns() > 1 ? " over " + prompts.turns() + " turns" : "",
                                    needed,
                                    contextTokens));
        }
    }

    /** Later turns carry a fixed answer and not the server's, so that two servers get identical prompts. */
    public Planner withScriptedHistory() {
        Style scripted = new Style(style.text(), style.templateTokens(), true);
        return new Planner(workload, dataset, costs, scripted, contextTokens, guessed, riders);
    }

    /** This many of the timed stories end in one of the questions, where they have room for it. */
    public Planner withRiders(int count, List<String> questions, Server server, Capabilities capabilities)
            throws InterruptedException {
        return new Planner(
                workload,
                dataset,
                costs,
                style,
                contextTokens,
                guessed,
                new Riders(count, ServerCounts.measure(questions, workload, server, capabilities)));
    }

    /** The same prompts under other traffic, as for the next point of a sweep. */
    public Planner withTraffic(Traffic traffic) {
        Workload changed = new Workload(
                workload.model(),
                workload.prompts(),
                traffic,
                workload.request(),
                workload.warmup(),
                workload.timeoutMs());
        return new Planner(changed, dataset, costs, style, contextTokens, guessed, riders);
    }

    /** The requests that are measured. */
    public RequestPlan timed(long seed) {
        Traffic traffic = workload.traffic();
        long textSeed = Seeds.derive(seed, "timed");
        if (dataset == null) {
            return synthetic(workload.prompts(), traffic, textSeed, riders);
        }
        boolean bounded = traffic.requests() != null || traffic.durationMs() != null;
        return fromFile(dataset, traffic, bounded && traffic.arrivals() != Traffic.Arrivals.TRACE, seed, 0, textSeed);
    }

    /** Other prompts, through the same slots. By default they cover every tier and fill the slots once. */
    public RequestPlan warmup(long seed) {
        Prompts prompts = workload.prompts();
        int slots = new Slots(workload.traffic()).expectedPeak();
        int shapes = dataset == null ? prompts.tiers().size() : 1;
        int requests = requireNonNullElse(workload.warmup(), Math.max(slots, shapes) * prompts.turns());
        Traffic traffic = Traffic.closed(requests, slots);
        long textSeed = Seeds.derive(seed, "warm-up");
        if (dataset == null) {
            return synthetic(prompts, traffic, textSeed);
        }
        if (!dataset.firstRow().hasText() || rowsToSpare(dataset) >= requests) {
            return fromFile(dataset, traffic, true, seed, -requests, textSeed);
        }
        List<Tier> standIn = List.of(new Tier(Math.min(STAND_IN_TOKENS, contextTokens / 4), 1));
        int outputTokens = Math.min(prompts.outputTokens(), contextTokens / 4);
        return synthetic(new Prompts(standIn, outputTokens, true, 0, 0, 1, 1, null, null), traffic, textSeed);
    }

    /** More of the same load with other prompts, through the same slots and with no schedule. */
    public RequestPlan untimed(long seed, int requests) {
        Traffic traffic = Traffic.closed(requests, new Slots(workload.traffic()).expectedPeak());
        long textSeed = Seeds.derive(seed, "untimed");
        return dataset == null
                ? synthetic(workload.prompts(), traffic, textSeed)
                : fromFile(
                        dataset,
                        traffic,
                        true,
                        seed,
                        requireNonNullElse(workload.traffic().requests(), 0),
                        textSeed);
    }

    /** The first of the timed requests again, with no schedule: this many or more, and enough to fill the slots. */
    public RequestPlan repeated(long seed, int requests) {
        int slots = new Slots(workload.traffic()).expectedPeak();
        return new RepeatPlan(timed(seed), untimed(seed, requests), requests, slots);
    }

    /**
     * Stories of one shape, whatever the workload's own prompts are.
     *
     * @throws InputException if they do not fit the server's context
     */
    public RequestPlan stories(int inputTokens, int outputTokens, int requests, long seed) {
        Prompts shape = new Prompts(List.of(new Tier(inputTokens, 1)), outputTokens, true, 0, 0, 1, 1, null, null);
        requireRoom(shape, shape.tiers().getFirst(), style, contextTokens);
        return synthetic(shape, Traffic.closed(requests, 1), seed);
    }

    /** What a reader of the result should know about these prompts. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (guessed) {
            warnings.add(
                    "The server gave no usable count of a prompt's tokens, so prompt lengths are a guess of one token a word.");
        }
        Integer requests = workload.traffic().requests();
        if (dataset != null && sampled(dataset, workload.traffic()) && requests != null) {
            if (dataset.size() < Math.ceilDiv(requests, workload.prompts().turns())) {
                warnings.add("The dataset has %d rows for %d requests, so prompts repeat."
                        .formatted(dataset.size(), requests));
            }
        }
        return warnings;
    }

    private RequestPlan synthetic(Prompts prompts, Traffic traffic, long seed) {
        return synthetic(prompts, traffic, seed, Riders.NONE);
    }

    private RequestPlan synthetic(Prompts prompts, Traffic traffic, long seed, Riders among) {
        Integer count = conversations(traffic, prompts);
        boolean sharesPrefixes = prompts.sharedPrefixTokens() > 0 || prompts.turns() > 1;
        return new ConversationPlan(
                new SyntheticConversations(prompts, style, count, seed, among), traffic, count, sharesPrefixes, seed);
    }

    /** A seed's phases take different stretches of one shuffled order, and so share no row while the file lasts. */
    private RequestPlan fromFile(Dataset file, Traffic traffic, boolean repeat, long seed, int start, long textSeed) {
        Prompts prompts = workload.prompts();
        Supplier<Rows> passes =
                sampled(file, traffic) ? () -> file.shuffled(Seeds.derive(seed, "rows"), start) : file::inOrder;
        boolean sharesPrefixes = prompts.sharedPrefixTokens() > 0
                || prompts.turns() > 1
                || file.firstRow().blockIds().length > 0;
        Conversations rows = new FileConversations(prompts, style, contextTokens, passes, repeat, textSeed);
        return new ConversationPlan(rows, traffic, conversations(traffic, prompts), sharesPrefixes, textSeed);
    }

    /** A trace keeps its order, which holds its timing and its reuse of prefixes. */
    private static boolean sampled(Dataset file, Traffic traffic) {
        return traffic.arrivals() != Traffic.Arrivals.TRACE && file.firstRow().hasText();
    }

    int datasetRows() {
        return dataset == null ? 0 : dataset.size();
    }

    private int rowsToSpare(Dataset file) {
        Traffic traffic = workload.traffic();
        Integer requests = traffic.requests();
        return sampled(file, traffic) && requests != null ? file.size() - requests : 0;
    }

    private static @Nullable Integer conversations(Traffic traffic, Prompts prompts) {
        Integer requests = traffic.requests();
        return requests == null ? null : Math.ceilDiv(requests, prompts.turns());
    }
}
