package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.dataset.Dataset;
import dev.paceproof.load.dataset.Rows;
import dev.paceproof.load.dataset.row.Remarks;
import dev.paceproof.load.dataset.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks a dataset in a seeded order, and puts rows into their tiers until each has enough.
 *
 * <p>A length is the server's own count of the rendered prompt. Counting a long one takes a while, so a row whose characters show
 * that it can only land in a full tier is not counted.
 */
final class TierSorter {
    /** A pool holds this many launches' rows, so that the pairs of a trial get different prompts. */
    private static final int LAUNCHES_OF_ROWS = 4;

    private static final int FEWEST_IN_A_POOL = 32;
    private static final int MOST_IN_A_POOL = 100_000;

    /** How far a row's characters a token may lie from the mean. */
    private static final double SPREAD = 1.5;

    /** Once this many rows have been read, one launch's rows will do. */
    private static final int PATIENCE_ROWS = 50_000;

    /** The server's count of a prompt as it renders it. */
    interface Counter {
        int tokens(Prompt prompt) throws IOException, InterruptedException;
    }

    private final Dataset dataset;
    private final RowRequests requests;
    private final Prompts prompts;
    private final @Nullable Counter counter;
    private final int contextTokens;
    private final Map<String, List<Integer>> pools = new LinkedHashMap<>();
    private final Remarks.Tally passedOver = new Remarks.Tally();
    private final Map<String, Integer> wanted = new HashMap<>();
    private long countedChars;
    private long countedTokens;

    /** With no counter, lengths are estimated. */
    TierSorter(Dataset dataset, RowRequests requests, @Nullable Counter counter, int contextTokens) {
        this.dataset = dataset;
        this.requests = requests;
        this.counter = counter;
        this.contextTokens = contextTokens;
        prompts = requests.workload().prompts();
        prompts.tierNames().forEach(tier -> pools.put(tier, new ArrayList<>()));
        Traffic traffic = requests.workload().traffic();
        long rows = requireNonNullElse(
                traffic.requests(),
                traffic.durationMs() != null
                        ? 256 * pools.size()
                        : prompts.facts().rows());
        List<Double> weights = DatasetPlans.weights(prompts);
        double total = weights.stream().mapToDouble(Double::doubleValue).sum();
        for (String tier : prompts.tierNames()) {
            wanted.put(
                    tier,
                    Math.clamp(
                            Math.round(LAUNCHES_OF_ROWS * rows * weights.get(wanted.size()) / total),
                            FEWEST_IN_A_POOL,
                            MOST_IN_A_POOL));
        }
    }

    /** An empty tier is an {@link InputException}, unless lengths can only be estimated until a server is there. */
    TierPools sort(long seed, boolean mayBeEmpty) throws IOException, InterruptedException {
        boolean byLength = requireNonNull(prompts.options().tiering()).byLength();
        boolean drawn = DatasetPlans.drawsByTier(requests.workload());
        int[] order = drawn
                ? dataset.shuffled(seed)
                : IntStream.range(0, FEWEST_IN_A_POOL).toArray();
        try (Rows rows = drawn ? dataset.at(order) : dataset.inOrder()) {
            for (int read = 0; read < order.length && !enough(read); read++) {
                Row row = rows.next();
                if (row != null && !row.passedOver()) {
                    int number = order[read];
                    (byLength
                                    ? byLength(row)
                                    : TierPools.ofCategory(row, prompts)
                                            .or(() -> passOver("No tier is named for %s, which were passed over.")))
                            .filter(this::hasRoom)
                            .ifPresent(tier -> pool(tier).add(number));
                }
            }
        }
        List<String> notes = new ArrayList<>(drawn ? passedOver.sentences() : List.of());
        if (byLength && dataset.survey().hasText() && (counter == null || !drawn)) {
            notes.add("Rows were put into tiers by an estimate of %s characters a token, since %s."
                    .formatted(
                            Format.number(charsPerToken()),
                            drawn ? "no tokenizer was at hand" : "they are sent as they come"));
        }
        for (String tier : pools.keySet()) {
            if (drawn && pool(tier).isEmpty()) {
                String problem = "No row of the dataset falls into the tier %s.".formatted(Format.quoted(tier));
                if (!mayBeEmpty) {
                    throw new InputException(String.join(" ", problem, String.join(" ", notes), "Leave that tier out.")
                            .replace("  ", " "));
                }
                notes.add(problem);
            }
        }
        return new TierPools(
                pools.entrySet().stream()
                        .map(pool -> new TierPools.Pool(
                                pool.getKey(),
                                pool.getValue().stream()
                                        .mapToInt(Integer::intValue)
                                        .toArray()))
                        .toList(),
                charsPerToken(),
                notes);
    }

    private Optional<String> byLength(Row row) throws IOException, InterruptedException {
        OptionalInt stated = TierPools.statedLength(row);
        if (stated.isPresent()) {
            return ofLength(stated.getAsInt());
        }
        Conversation.Turn turn = TierPools.longest(requests.turns(row, 0));
        long chars = TierPools.chars(turn.prompt());
        int tokens = (int) (chars / charsPerToken());
        if (counter != null) {
            if (countedTokens > 0 && !couldFill(tokens)) {
                return Optional.empty();
            }
            tokens = counter.tokens(turn.prompt());
            countedChars += chars;
            countedTokens += tokens;
        }
        return (long) tokens + turn.maxTokens() > contextTokens
                ? passOver("With their answers, %s would not fit the server's context, and were passed over.")
                : ofLength(tokens);
    }

    /** Whether a length near the estimate lies in a tier that has room. A row far beyond the last tier is noted as such. */
    private boolean couldFill(int estimate) {
        return ofLength((int) (estimate / SPREAD)).isPresent()
                && IntStream.concat(
                                IntStream.of((int) (estimate * SPREAD)),
                                prompts.tiers().stream().mapToInt(Prompts.Tier::inputTokens))
                        .filter(tokens -> tokens >= estimate / SPREAD && tokens <= estimate * SPREAD)
                        .anyMatch(tokens -> TierPools.ofLength(tokens, prompts)
                                .filter(this::hasRoom)
                                .isPresent());
    }

    private Optional<String> ofLength(int tokens) {
        return TierPools.ofLength(tokens, prompts)
                .or(() -> passOver("The longest tier is too short for %s, which were passed over."));
    }

    private Optional<String> passOver(String sentence) {
        Remarks remarks = new Remarks();
        remarks.add(sentence);
        passedOver.add(remarks);
        return Optional.empty();
    }

    private double charsPerToken() {
        return countedTokens == 0 ? TierPools.USUAL_CHARS_PER_TOKEN : (double) countedChars / countedTokens;
    }

    private boolean enough(int rowsRead) {
        int divisor = rowsRead < PATIENCE_ROWS ? 1 : LAUNCHES_OF_ROWS;
        return wanted.entrySet().stream().allMatch(tier -> pool(tier.getKey()).size() >= tier.getValue() / divisor);
    }

    private boolean hasRoom(String tier) {
        return pool(tier).size() < wanted.getOrDefault(tier, 0);
    }

    private List<Integer> pool(String tier) {
        return requireNonNull(pools.get(tier));
    }
}
