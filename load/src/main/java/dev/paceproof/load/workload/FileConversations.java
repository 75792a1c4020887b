package dev.paceproof.load.workload;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.dataset.Rows;
import dev.paceproof.load.dataset.row.Remarks;
import dev.paceproof.load.dataset.row.Row;
import dev.paceproof.load.dataset.row.Turn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dataset's rows as conversations. It counts what it passes over and leaves out. */
final class FileConversations implements Conversations {
    /** On the safe side of the usual four, for code and other languages. */
    private static final int FEWEST_CHARS_PER_TOKEN = 3;

    /**
     * @param repeat whether the rows start over when they run out
     * @param rows the most conversations
     * @param turns the most turns of each
     */
    record Limits(boolean repeat, int rows, int turns) {}

    private final RowDraw draw;
    private final RowRequests requests;
    private final Prompts prompts;
    private final int contextTokens;
    private final Limits limits;
    private final Remarks.Tally remarks = new Remarks.Tally();
    private final Map<Integer, Integer> timesDrawn = new HashMap<>();
    private Rows rows;
    private int pass;
    private int position;
    private long made;
    private long repeated;

    FileConversations(RowDraw draw, RowRequests requests, int contextTokens, Limits limits) {
        this.draw = draw;
        this.requests = requests;
        this.contextTokens = contextTokens;
        this.limits = limits;
        prompts = requests.workload().prompts();
        rows = draw.open();
    }

    @Override
    public @Nullable Conversation next() {
        if (made == limits.rows()) {
            return null;
        }
        Conversation next = nextInPass();
        if (next == null && made == 0) {
            throw new InputException(
                    "No row of %s can be sent. %s".formatted(prompts.dataset(), String.join(" ", notes())));
        }
        if (next == null && limits.repeat()) {
            rows.close();
            rows = draw.open();
            position = 0;
            pass++;
            next = nextInPass();
        }
        return next;
    }

    private @Nullable Conversation nextInPass() {
        for (Row row = rows.next(); row != null; row = rows.next()) {
            int number = draw.numberAt(position++);
            Conversation conversation = row.passedOver() ? null : conversation(row, number);
            if (pass == 0) {
                remarks.add(row.remarks());
            }
            if (conversation != null) {
                count(row.hasText() && conversation.round() > 0);
                return conversation;
            }
        }
        return null;
    }

    private synchronized void count(boolean again) {
        made++;
        repeated += again ? 1 : 0;
    }

    private @Nullable Conversation conversation(Row row, int number) {
        List<Conversation.Turn> turns = requests.turns(row, made);
        if (row.shape() == Row.Shape.SHAREGPT && !fits(turns)) {
            row.remarks()
                    .add(
                            "The server's context of " + contextTokens
                                    + " tokens is too short for %s, which were passed over. Fewer output tokens or turns would fit.");
            return null;
        }
        String tier = draw.tier(number, row, turns, prompts).orElse(null);
        if (tier == null) {
            row.remarks().add("There is no tier for %s, which were passed over.");
            return null;
        }
        Turn.Time time = row.time();
        int round = draw.tierOfRow().isEmpty() ? pass : timesDrawn.merge(number, 1, Integer::sum) - 1;
        return new Conversation(
                tier,
                turns.subList(0, Math.min(turns.size(), limits.turns())),
                time == null ? null : time.startMs(),
                prompts.reading() == null ? 0 : round);
    }

    /** ShareGPT holds dialogues of any length, which would only be refused; other rows are sent as they are. */
    private boolean fits(List<Conversation.Turn> turns) {
        long tokens = 0;
        for (Conversation.Turn turn : turns) {
            tokens = turn.maxTokens()
                    + (turn.continues() ? tokens : 0)
                    + turn.prompt().messages().stream()
                            .mapToLong(message -> message.content().length() / FEWEST_CHARS_PER_TOKEN)
                            .sum();
        }
        return tokens <= contextTokens;
    }

    @Override
    public synchronized List<String> notes() {
        List<String> notes = new ArrayList<>(draw.notes());
        notes.addAll(remarks.sentences());
        // Under a duration, rows are made ahead that may never be sent.
        if (repeated > 0 && requests.workload().traffic().durationMs() == null) {
            notes.add("The dataset has %s for %s, so prompts repeat."
                            .formatted(
                                    Format.counted(made - repeated, "row"),
                                    Format.counted(made, prompts.facts().turnsPerRow() > 1 ? "session" : "request"))
                    + (prompts.usesPrefixCache()
                            ? " A server that takes no cache salt may answer a repeat from its prefix cache."
                            : ""));
        }
        return prompts.reading() == null ? List.of() : notes;
    }

    @Override
    public void close() {
        rows.close();
    }
}
