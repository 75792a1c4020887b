package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.dialects.Dialects;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Prompts.Tier;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.dataset.Dataset;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.schedule.Slots;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A workload fitted to a server's tokenizer. It keeps no reference to the server, and each plan is a pure function of
 * its seed, so one planner serves both sides of a comparison through all their launches.
 */
public final class Planner {
    /** The length of the stories that warm a server up when a dataset has no rows to spare. */
    private static final int STAND_IN_TOKENS = 128;

    /** What was measured of a server, from which a planner can be made again. */
    public record Fit(
            TokenCosts costs,
            int contextTokens,
            boolean guessed,
            Riders riders,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            TierPools tiers) {}

    private final Workload workload;
    private final Fit fit;
    private final Style style;
    private final @Nullable DatasetPlans file;

    private Planner(Workload workload, @Nullable Dataset dataset, Fit fit, boolean scripted) {
        this.workload = workload;
        this.fit = fit;
        style = new Style(
                new SyntheticText(fit.costs(), workload.request().api()),
                fit.costs().templateTokens(),
                scripted);
        file = dataset == null ? null : new DatasetPlans(dataset, workload, style, fit.contextTokens(), fit.tiers());
    }

    private Planner with(Workload other, Fit otherFit, boolean scripted) {
        return new Planner(other, file == null ? null : file.dataset(), otherFit, scripted);
    }

    /**
     * Finds what is wrong with a workload without a server.
     *
     * @throws InputException for a dataset that cannot be used, or a prefix as long as its prompt
     */
    public static void check(Workload workload) {
        checkedDataset(workload);
    }

    private static @Nullable Dataset checkedDataset(Workload workload) {
        Prompts prompts = workload.prompts();
        boolean replay = workload.traffic().arrivals() == Traffic.Arrivals.TRACE;
        if (prompts.dataset() != null) {
            return Dataset.open(prompts, replay);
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
     * Measures the server's chat template and tokenizer, where text has to be made or rows sorted by their length.
     *
     * @param seed chooses the rows that fill a dataset's tiers
     * @param forStories whether {@link #stories} will be asked for, even under a dataset
     * @throws InputException as {@link #check} does, and for a tier that does not fit the server's context
     */
    public static Planner fit(
            Workload workload, Server server, Capabilities capabilities, long seed, boolean forStories)
            throws IOException, InterruptedException {
        Dataset dataset = checkedDataset(workload);
        boolean makesText = forStories || dataset == null || !dataset.survey().hasText();
        Optional<TokenCosts> costs =
                makesText ? ServerCounts.measure(workload, server, capabilities) : Optional.empty();
        Planner bare = of(
                workload,
                dataset,
                costs.orElse(TokenCosts.GUESS),
                capabilities.contextTokens(),
                makesText && costs.isEmpty());
        TierSorter.Counter counter = Dialects.tokenizer(server, capabilities)
                .<TierSorter.Counter>map(tokenizer ->
                        prompt -> tokenizer.renderedIds(prompt, prompt.askedWith(workload.request())).length)
                .orElse(null);
        try {
            return bare.withTiers(counter, seed, false);
        } catch (IOException _) {
            // A tokenizer route may refuse what the chat route takes, such as an image. The result says that lengths
            // were estimated.
            return bare.withTiers(null, seed, false);
        }
    }

    /** The same, from costs that are already known, and with no server. */
    static Planner fit(Workload workload, TokenCosts costs, @Nullable Integer contextTokens) {
        try {
            return of(workload, checkedDataset(workload), costs, contextTokens, false)
                    .withTiers(null, 0, true);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Only a server's count can fail so", e);
        }
    }

    private Planner withTiers(TierSorter.@Nullable Counter counter, long seed, boolean mayBeEmpty)
            throws IOException, InterruptedException {
        if (file == null || workload.prompts().options().tiering() == null) {
            return this;
        }
        TierPools tiers = new TierSorter(
                        file.dataset(), new RowRequests(workload, style, 0), counter, fit.contextTokens())
                .sort(Seeds.derive(seed, "pools"), mayBeEmpty);
        return with(workload, new Fit(fit.costs(), fit.contextTokens(), fit.guessed(), fit.riders(), tiers), false);
    }

    public Fit fit() {
        return fit;
    }

    public static Planner restore(Workload workload, Fit fit) {
        return new Planner(workload, checkedDataset(workload), fit, false);
    }

    private static Planner of(
            Workload workload,
            @Nullable Dataset dataset,
            TokenCosts costs,
            @Nullable Integer context,
            boolean guessed) {
        Planner planner = new Planner(
                workload,
                dataset,
                new Fit(costs, requireNonNullElse(context, Integer.MAX_VALUE), guessed, Riders.NONE, null),
                false);
        if (dataset == null && context != null) {
            workload.prompts().tiers().forEach(tier -> requireRoom(workload.prompts(), tier, planner.style, context));
        }
        return planner;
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
        return with(workload, fit, true);
    }

    /** This many of the timed stories end in one of the questions, where they have room for it. */
    public Planner withRiders(int count, List<String> questions, Server server, Capabilities capabilities)
            throws InterruptedException {
        Riders riders = new Riders(count, ServerCounts.measure(questions, workload, server, capabilities));
        return with(
                workload,
                new Fit(fit.costs(), fit.contextTokens(), fit.guessed(), riders, fit.tiers()),
                style.scripted());
    }

    /** The same prompts under other traffic, as for the next point of a sweep. */
    public Planner withTraffic(Traffic traffic) {
        return with(workload.with(traffic), fit, style.scripted());
    }

    /** The requests that are measured. */
    public RequestPlan timed(long seed) {
        long textSeed = Seeds.derive(seed, "timed");
        return file == null
                ? synthetic(workload.prompts(), workload.traffic(), textSeed, fit.riders())
                : file.timed(seed, textSeed);
    }

    /** Other prompts, through the same slots. By default they cover every tier and fill the slots once. */
    public RequestPlan warmup(long seed) {
        Prompts prompts = workload.prompts();
        int slots = new Slots(workload.traffic()).expectedPeak();
        int shapes = file == null || DatasetPlans.drawsByTier(workload)
                ? prompts.tierNames().size()
                : 1;
        Traffic traffic =
                Traffic.closed(requireNonNullElse(workload.warmup(), Math.max(slots, shapes) * prompts.turns()), slots);
        long textSeed = Seeds.derive(seed, "warm-up");
        if (file == null) {
            return synthetic(prompts, traffic, textSeed);
        }
        List<Tier> standIn = List.of(new Tier(Math.min(STAND_IN_TOKENS, fit.contextTokens() / 4), 1));
        int outputTokens = Math.min(prompts.outputTokens(), fit.contextTokens() / 4);
        return file.warmup(traffic, seed, textSeed)
                .orElseGet(() ->
                        synthetic(new Prompts(standIn, outputTokens, true, 0, 0, 1, 1, null, null), traffic, textSeed));
    }

    /** More of the same load with other prompts, through the same slots and with no schedule. */
    public RequestPlan untimed(long seed, int requests) {
        Traffic traffic = Traffic.closed(requests, new Slots(workload.traffic()).expectedPeak());
        long textSeed = Seeds.derive(seed, "untimed");
        return file == null ? synthetic(workload.prompts(), traffic, textSeed) : file.untimed(traffic, seed, textSeed);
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
        requireRoom(shape, shape.tiers().getFirst(), style, fit.contextTokens());
        return synthetic(shape, Traffic.closed(requests, 1), seed);
    }

    /** What a reader of the result should know about these prompts. */
    public List<String> warnings() {
        return fit.guessed()
                ? List.of(
                        "The server gave no usable count of a prompt's tokens, so prompt lengths are a guess of one token a word.")
                : List.of();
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

    /** Nothing for synthetic prompts. */
    Optional<DatasetPlans> file() {
        return Optional.ofNullable(file);
    }

    private static @Nullable Integer conversations(Traffic traffic, Prompts prompts) {
        Integer requests = traffic.requests();
        return requests == null ? null : Math.ceilDiv(requests, prompts.turns());
    }
}
