package dev.paceproof.checks.coverage;

import static dev.paceproof.evidence.trial.CoveragePart.CONSTRAINED_JSON;
import static dev.paceproof.evidence.trial.CoveragePart.LADDER;
import static dev.paceproof.evidence.trial.CoveragePart.LONG_ANSWER;
import static dev.paceproof.evidence.trial.CoveragePart.MIN_P;
import static dev.paceproof.evidence.trial.CoveragePart.MIXED_BATCH;
import static dev.paceproof.evidence.trial.CoveragePart.OTHER_SCRIPTS;
import static dev.paceproof.evidence.trial.CoveragePart.PENALTIES;
import static dev.paceproof.evidence.trial.CoveragePart.PREFIX_CACHE;
import static dev.paceproof.evidence.trial.CoveragePart.STOP_STRINGS;
import static dev.paceproof.evidence.trial.CoveragePart.TOOL_CALLS;
import static dev.paceproof.evidence.trial.CoveragePart.TOP_K;
import static dev.paceproof.evidence.trial.CoveragePart.TOP_P;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.checks.coverage.CoveragePlan.Item;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what the coverage pass asks, from probes of the baseline.
 *
 * <p>The parts are taken in a fixed order, the cheap and the commonly broken first, and each is taken whole if it fits
 * what is left of the budget. No part is thinned to fit, since too few answers could not fail. Each rung of the ladder
 * is probed before it is taken, so its time is measured and the baseline is known to accept it. The probes are paid for
 * from the same budget.
 */
public final class CoverageSizer {
    /** Sends a step to the baseline. */
    public interface Prober {
        Probed send(CoverageStep step) throws InterruptedException;
    }

    /** What came of a probe. */
    public sealed interface Probed {
        /** The prompt's tokens are the server's count, where it gave one. */
        record Answered(double ms, @Nullable Integer promptTokens) implements Probed {}

        /** The limit is the one that the refusal names, if it names one. */
        record Refused(@Nullable Integer limitTokens) implements Probed {}

        /** It broke off, or timed out. */
        record Lost() implements Probed {}
    }

    /**
     * What is known before any probe.
     *
     * @param budgetMs for one side, with half of the scoring and of the probes; null for no limit
     * @param longestPromptTokens the ladder ends here, unless the limit is near
     * @param logprobs whether the baseline's answers carry log-probabilities
     */
    public record Terms(
            @Nullable Long budgetMs,
            int longestPromptTokens,
            @Nullable Integer contextTokens,
            ScoringMethod scoring,
            boolean logprobs) {}

    private static final int FIRST_RUNG_TOKENS = 256;

    /** Rungs up to here come before the dearer parts, and the longer ones after. */
    private static final int EARLY_RUNG_TOKENS = 2048;

    /** A rung lies just past a power of two, where windows, chunks and kernels change. */
    private static final int PAST_THE_POWER = 32;

    private static final int LONG_ANSWER_TOKENS = 544;
    private static final int PROBE_OUTPUT_TOKENS = 16;
    private static final int MOST_REFUSALS = 4;

    /** The estimates are rough, so some of the budget is kept back. */
    private static final double USABLE_SHARE = 0.85;

    private final CoverageSteps steps;
    private final Prober prober;
    private final Terms terms;
    private final double budgetMs;
    private final List<Item> items = new ArrayList<>();
    private double spentMs;
    private int probes;
    private int refusals;
    private int limitTokens;
    private int nextPower = FIRST_RUNG_TOKENS;
    private int lastRungTokens;
    private double lastRungMs;
    private boolean ladderEnded;

    private CoverageSizer(CoverageSteps steps, Prober prober, Terms terms) {
        this.steps = steps;
        this.prober = prober;
        this.terms = terms;
        Long given = terms.budgetMs();
        budgetMs = given == null ? Double.POSITIVE_INFINITY : USABLE_SHARE * given;
        limitTokens = requireNonNullElse(terms.contextTokens(), Integer.MAX_VALUE);
    }

    public static CoveragePlan plan(CoverageSteps steps, Prober prober, Terms terms) throws InterruptedException {
        CoverageSizer sizer = new CoverageSizer(steps, prober, terms);
        Optional<Pace> pace =
                sizer.limitTokens < 4 * CoverageSteps.SHORT_PROMPT_TOKENS ? Optional.empty() : sizer.measurePace();
        if (pace.isPresent()) {
            sizer.choose(pace.get());
        }
        sizer.items.sort(Comparator.comparing(Item::part));
        return new CoveragePlan(
                steps.nonce(),
                terms.budgetMs(),
                Math.round(sizer.spentMs),
                steps.reasoningTokens(),
                List.copyOf(sizer.items));
    }

    private void choose(Pace pace) throws InterruptedException {
        int story = CoverageSteps.SHORT_PROMPT_TOKENS;
        take(pace, new Item(STOP_STRINGS, story, 3, 24));
        take(pace, new Item(CONSTRAINED_JSON, 0, 3, 64));
        climb(pace, FIRST_RUNG_TOKENS);
        // The longer prefix spans the large cache blocks of hybrid models, so it is taken where it is cheap.
        Item longPrefixes = new Item(PREFIX_CACHE, 1100, 8, 24);
        if (costMs(pace, longPrefixes) > budgetMs / 6 || !take(pace, longPrefixes)) {
            take(pace, new Item(PREFIX_CACHE, 128, scores() ? 4 : 8, 24));
        }
        take(pace, new Item(TOOL_CALLS, 0, 2, 64));
        climb(pace, EARLY_RUNG_TOKENS);
        take(pace, new Item(OTHER_SCRIPTS, 0, 10, 20));
        if (scores() || terms.logprobs()) {
            for (CoveragePart cut : List.of(TOP_P, TOP_K, MIN_P)) {
                take(pace, new Item(cut, story, scores() ? 4 : 10, scores() ? 24 : 8));
            }
        }
        Item wideBatch = new Item(MIXED_BATCH, 2048, 6, 24);
        if (costMs(pace, wideBatch) > budgetMs / 6 || !take(pace, wideBatch)) {
            take(pace, new Item(MIXED_BATCH, 512, 6, 16));
        }
        if (scores() || terms.logprobs()) {
            take(pace, new Item(LONG_ANSWER, story, scores() ? 1 : 2, LONG_ANSWER_TOKENS));
        }
        take(pace, new Item(PENALTIES, story, 4, 40));
        climb(pace, terms.longestPromptTokens());
    }

    private boolean scores() {
        return terms.scoring() != ScoringMethod.TEXT;
    }

    private boolean take(Pace pace, Item item) {
        double ms = costMs(pace, item);
        boolean fits = Double.isFinite(ms) && spentMs + ms <= budgetMs;
        if (fits) {
            items.add(item);
            spentMs += ms;
        }
        return fits;
    }

    /** Infinite for an item that the context cannot hold. Some engines share one context among all requests in flight. */
    private double costMs(Pace pace, Item item) {
        if (item.promptTokens() + item.maxTokens() > limitTokens) {
            return Double.POSITIVE_INFINITY;
        }
        return steps.of(item).stream()
                .mapToDouble(step -> step.contextTokens() > limitTokens ? Double.POSITIVE_INFINITY : pace.costMs(step))
                .sum();
    }

    private void climb(Pace pace, int mostPower) throws InterruptedException {
        while (!ladderEnded) {
            boolean full = terms.budgetMs() == null;
            int maxTokens = !scores() ? 16 : full ? 96 : 32;
            // An engine reserves a few tokens, and a story's length is exact only where the tokenizer is known.
            int longest = limitTokens - maxTokens - 32 - limitTokens / 50;
            boolean atLimit = nextPower + PAST_THE_POWER >= longest;
            int tokens = atLimit ? longest : nextPower + PAST_THE_POWER;
            if (tokens <= Math.max(lastRungTokens, CoverageSteps.SHORT_PROMPT_TOKENS)) {
                ladderEnded = true;
            } else if (nextPower > mostPower && !(atLimit && mostPower == terms.longestPromptTokens())) {
                return;
            } else {
                int answers = !scores() ? (terms.logprobs() ? 3 : 6) : full || nextPower <= EARLY_RUNG_TOKENS ? 2 : 1;
                tryRung(pace, new Item(LADDER, tokens, answers, maxTokens, atLimit));
            }
        }
    }

    private void tryRung(Pace pace, Item rung) throws InterruptedException {
        int tokens = rung.promptTokens();
        // Prefill grows faster than the length, and at most with its square.
        double guessMs = lastRungTokens == 0
                ? pace.prefillMs(tokens)
                : lastRungMs * Math.pow((double) tokens / lastRungTokens, 1.3);
        if (spentMs + guessMs / 2 + rungMs(pace, rung, guessMs) > budgetMs) {
            ladderEnded = true;
            return;
        }
        switch (probe(tokens, 1, 1)) {
            case Probed.Answered(double ms, Integer read) -> {
                if (read != null && read < 0.75 * tokens) {
                    // The server cut the prompt and did not say so.
                    lowerLimit(read);
                } else if (read != null && read + rung.maxTokens() > limitTokens) {
                    lowerLimit((int) ((long) limitTokens * tokens / read));
                } else if (spentMs + rungMs(pace, rung, ms) > budgetMs) {
                    ladderEnded = true;
                } else {
                    items.add(rung);
                    spentMs += rungMs(pace, rung, ms);
                    lastRungTokens = tokens;
                    lastRungMs = ms;
                    nextPower *= 2;
                    ladderEnded = rung.atLimit();
                }
            }
            case Probed.Refused(Integer named) ->
                lowerLimit(named != null && named < limitTokens ? named : tokens * 4 / 5);
            case Probed.Lost() -> ladderEnded = true;
        }
    }

    private static double rungMs(Pace pace, Item rung, double prefillMs) {
        return rung.answers() * pace.costMs(LADDER, rung.promptTokens(), prefillMs, rung.maxTokens(), 1);
    }

    private void lowerLimit(int tokens) {
        limitTokens = Math.min(limitTokens, tokens);
        ladderEnded = ++refusals > MOST_REFUSALS;
    }

    /** Nothing where even the probes would take much of the budget, or where the baseline fails one. */
    private Optional<Pace> measurePace() throws InterruptedException {
        int story = CoverageSteps.SHORT_PROMPT_TOKENS;
        double shortMs = fastestMs(story, 1, 1);
        if (!affordable(4 * shortMs)) {
            return Optional.empty();
        }
        double answerMs = fastestMs(story, 1 + PROBE_OUTPUT_TOKENS, 1);
        if (!Double.isFinite(answerMs)) {
            return Optional.empty();
        }
        double outputTokenMs = Math.max(0, answerMs - shortMs) / PROBE_OUTPUT_TOKENS;
        int slots = CoverageSteps.SLOTS;
        double batchMs = affordable(slots * answerMs) && limitTokens > 512
                ? fastestMs(story, 1 + PROBE_OUTPUT_TOKENS, slots)
                : Double.POSITIVE_INFINITY;
        double longMs = affordable(9 * shortMs) && limitTokens > 512
                ? fastestMs(story + FIRST_RUNG_TOKENS, 1, 1)
                : Double.POSITIVE_INFINITY;
        double promptTokenMs =
                Double.isFinite(longMs) ? Math.max(0, longMs - shortMs) / FIRST_RUNG_TOKENS : shortMs / story;
        return Optional.of(new Pace(
                Math.max(0, shortMs - story * promptTokenMs),
                promptTokenMs,
                outputTokenMs,
                batchMs > 0 ? Math.max(1, slots * answerMs / batchMs) : 1,
                terms.scoring()));
    }

    private boolean affordable(double probeMs) {
        return Double.isFinite(probeMs) && probeMs < budgetMs / 2;
    }

    /** The best of three where that is cheap, so that one pause on the host does not cost a part. Infinite if it fails. */
    private double fastestMs(int promptTokens, int maxTokens, int atOnce) throws InterruptedException {
        double fastestMs = Double.POSITIVE_INFINITY;
        for (int i = 0; i < 3 && (i == 0 || fastestMs < Math.min(1000, budgetMs / 40)); i++) {
            if (probe(promptTokens, maxTokens, atOnce) instanceof Probed.Answered answered) {
                fastestMs = Math.min(fastestMs, answered.ms());
            }
        }
        return fastestMs;
    }

    private Probed probe(int promptTokens, int maxTokens, int atOnce) throws InterruptedException {
        Probed probed = prober.send(steps.probe(promptTokens, maxTokens, atOnce, probes++));
        if (probed instanceof Probed.Answered answered) {
            spentMs += answered.ms() / 2;
        }
        return probed;
    }
}
