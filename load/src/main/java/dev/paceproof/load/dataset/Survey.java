package dev.paceproof.load.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RowFields;
import dev.paceproof.evidence.spec.DatasetFacts;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.load.dataset.row.Row;
import dev.paceproof.load.dataset.row.Turn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a dataset's first rows show. It keeps counts, and not the rows. */
public final class Survey {
    static final int MOST_TIERS = 64;

    /** Prompts that agree this far share two or more of the blocks in which engines cache. */
    private static final int SHARED_CHARS = 128;

    private final Prompts prompts;
    private final DatasetOptions options;
    private final TimeUnits times = new TimeUnits();
    private final BlockSizes blocks = new BlockSizes();
    private final Map<String, Integer> turnsOfSession = new HashMap<>();
    private final SortedSet<String> categories = new TreeSet<>();

    /** By the hash of how a prompt begins, the hash of the first whole prompt that began so. */
    private final Map<Integer, Integer> beginnings = new HashMap<>();

    private Row.@Nullable Shape shape;
    private boolean hasText;
    private int rows;
    private int conversations;
    private long turns;
    private boolean timedLengths;
    private boolean delays;
    private boolean laterTurnsUntimed;
    private boolean thinks;
    private boolean sharesPrefixes;
    private boolean sampled;
    private boolean media;

    Survey(Prompts prompts) {
        this.prompts = prompts;
        options = prompts.options();
    }

    void add(Row row) {
        rows++;
        if (row.passedOver()) {
            return;
        }
        if (shape == null) {
            shape = row.shape();
            hasText = row.hasText();
        }
        boolean laterTurn = row.session() != null && turnsOfSession.merge(row.session(), 1, Integer::sum) > 1;
        laterTurnsUntimed |= laterTurn && row.time() == null && times.any();
        conversations++;
        turns += Math.min(row.turns().size(), options.turnsGiven() ? prompts.turns() : Integer.MAX_VALUE);
        timedLengths |= !row.hasText() && row.time() != null;
        if (!row.category().isEmpty() && categories.size() <= MOST_TIERS) {
            categories.add(row.category());
        }
        row.turns().forEach(this::add);
        if (row.turns().getFirst().input() instanceof Turn.Text(List<Prompt.Message> messages)) {
            noteBeginning(messages, row.turns().getFirst().fields());
        }
    }

    private void add(Turn turn) {
        Turn.Time time = turn.time();
        if (time != null && time.unitless()) {
            times.add(time.startMs());
        }
        delays |= turn.thinkMs() != null;
        thinks |= requireNonNullElse(turn.thinkMs(), 0.0) > 0;
        JsonNode temperature = turn.fields().body().get("temperature");
        sampled |= temperature != null
                && temperature.asDouble(0) > 0
                && !options.overridden().contains("temperature");
        switch (turn.input()) {
            case Turn.Length length -> blocks.add(length);
            case Turn.Text text -> media |= text.messages().stream().anyMatch(Prompt.Message::hasMedia);
        }
    }

    private void noteBeginning(List<Prompt.Message> messages, RowFields fields) {
        Prompt.Message first = messages.getFirst();
        JsonNode tools = fields.body().get("tools");
        boolean fixedText = !first.role().equals("user")
                || messages.size() > 1
                || first.content().length() >= SHARED_CHARS;
        Stream.of(
                        tools,
                        fixedText
                                ? first.content()
                                        .substring(
                                                0,
                                                Math.min(
                                                        SHARED_CHARS,
                                                        first.content().length()))
                                : null)
                .flatMap(Stream::ofNullable)
                .forEach(beginning ->
                        sharesPrefixes |= beginnings.computeIfAbsent(beginning.hashCode(), _ -> messages.hashCode())
                                != messages.hashCode());
    }

    boolean isEmpty() {
        return shape == null;
    }

    int rows() {
        return rows;
    }

    public Row.Shape shape() {
        return requireNonNull(shape);
    }

    /** Whether the first row has text, and not only a length. */
    public boolean hasText() {
        return hasText;
    }

    public boolean hasBlockIds() {
        return blocks.any();
    }

    /** Whether its times are numbers that need a unit. */
    public boolean needsTimeUnit() {
        return times.any();
    }

    private int laterTurns() {
        return turnsOfSession.values().stream().mapToInt(count -> count - 1).sum();
    }

    DatasetFacts facts() {
        boolean grouped = requireNonNullElse(
                options.sessions(),
                !turnsOfSession.isEmpty()
                        && turns == conversations
                        && (delays || laterTurnsUntimed || shape == Row.Shape.SPANS));
        double turnsPerRow = Math.min(
                (double) turns / (conversations - (grouped ? laterTurns() : 0)),
                options.turnsGiven() ? prompts.turns() : Double.MAX_VALUE);
        return new DatasetFacts(
                timedLengths,
                Optional.ofNullable(options.timeUnit())
                        .or(() -> times.find(shape()))
                        .orElse(DatasetOptions.TimestampUnit.MS),
                requireNonNullElse(options.blockTokens(), blocks.find()),
                grouped,
                turnsPerRow,
                turnsPerRow > 1 && options.thinkTimeScale() > 0 && (thinks || (grouped && shape == Row.Shape.SPANS)),
                sharesPrefixes || blocks.any() || turnsPerRow > 1,
                sampled,
                media,
                0,
                options.tiering() == null && categories.size() <= MOST_TIERS ? List.copyOf(categories) : List.of());
    }

    List<String> notes(boolean timed) {
        if (prompts.reading() == null) {
            return List.of();
        }
        List<String> notes = new ArrayList<>();
        if (timed && options.timeUnit() == null) {
            times.doubt(shape()).ifPresent(notes::add);
            times.find(shape())
                    .filter(unit -> unit != DatasetOptions.TimestampUnit.MS
                            && shape != Row.Shape.BURSTGPT
                            && shape != Row.Shape.BAILIAN)
                    .ifPresent(unit -> notes.add(
                            "The timestamps were read as %s since 1970, going by their size. --time-unit sets another unit."
                                    .formatted(unit.words())));
        }
        if (options.blockTokens() == null) {
            blocks.doubt().ifPresent(notes::add);
        }
        if (laterTurns() > 0 && options.sessions() == null && !prompts.facts().groupedSessions()) {
            notes.add(
                    "Rows that share a session id were sent as separate requests. Add --sessions to replay them in order, as conversations.");
        }
        if (sharesPrefixes && options.prefixCache() == null && prompts.facts().turnsPerRow() == 1) {
            notes.add(
                    "The dataset's prompts share a prefix, so the prefix cache was left on, as in production. Add --no-prefix-cache to measure without it.");
        }
        if (options.tiering() == null && prompts.tiers().size() > 1) {
            notes.add(
                    "The input lengths were not used, since the dataset has its own. Add --tier-by length to sort its rows by them.");
        }
        return notes;
    }
}
