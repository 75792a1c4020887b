package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RowFields;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.load.dataset.row.Row;
import dev.paceproof.load.dataset.row.Turn;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The rows that each tier draws from. They are found once, with the baseline's tokenizer, and kept with the run.
 *
 * @param charsPerToken for a replay, whose rows are sorted as they come and with no tokenizer
 */
record TierPools(List<Pool> pools, double charsPerToken, List<String> notes) {
    /** For a count with no server. */
    static final double USUAL_CHARS_PER_TOKEN = 4;

    record Pool(String tier, int[] rows) {}

    /** The tier of a row that was not drawn from a pool. Nothing where it belongs to none. */
    Optional<String> tierOf(Row row, Prompt longest, Prompts prompts) {
        return requireNonNull(prompts.options().tiering()).byLength()
                ? ofLength(statedLength(row).orElse((int) (chars(longest) / charsPerToken)), prompts)
                : ofCategory(row, prompts);
    }

    static Optional<String> ofCategory(Row row, Prompts prompts) {
        return prompts.tierNames().stream()
                .filter(row.category()::equals)
                .findFirst()
                .or(() -> prompts.tierNames().stream()
                        .filter(row.category()::equalsIgnoreCase)
                        .findFirst());
    }

    /** The shortest tier that holds it. */
    static Optional<String> ofLength(int tokens, Prompts prompts) {
        return prompts.tiers().stream()
                .filter(tier -> tier.inputTokens() >= tokens)
                .min(Comparator.comparingInt(Prompts.Tier::inputTokens))
                .map(Prompts.Tier::name);
    }

    static OptionalInt statedLength(Row row) {
        return row.turns().stream()
                .map(Turn::input)
                .flatMap(input -> input instanceof Turn.Length length ? Stream.of(length) : Stream.empty())
                .mapToInt(Turn.Length::tokens)
                .max();
    }

    /** A session goes by its longest request. */
    static Conversation.Turn longest(List<Conversation.Turn> turns) {
        return Collections.max(turns, Comparator.comparingLong(turn -> chars(turn.prompt())));
    }

    static long chars(Prompt prompt) {
        RowFields fields = prompt.fields();
        return prompt.messages().stream()
                        .mapToLong(message -> message.content().length()
                                + (message.others() == null
                                        ? 0
                                        : message.others()
                                                .path("tool_calls")
                                                .toString()
                                                .length()))
                        .sum()
                + (fields == null || !fields.body().containsKey("tools")
                        ? 0
                        : fields.body().get("tools").toString().length());
    }
}
