package dev.paceproof.load.workload;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.Prompt.Message;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.load.dataset.Row;
import dev.paceproof.load.dataset.Rows;
import dev.paceproof.load.workload.Conversation.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A dataset's rows as conversations. */
final class FileConversations implements Conversations {
    static final String TIER = "dataset";

    private static final int CHARS_PER_TOKEN = 4;
    /** On the safe side of the above, for code and other languages. */
    private static final int FEWEST_CHARS_PER_TOKEN = 3;

    private final Prompts prompts;
    private final Style style;
    private final int contextTokens;
    private final Supplier<Rows> passes;
    private final boolean repeat;
    private final long seed;
    private Rows rows;
    private long made;

    /** @param repeat whether the rows start over when they run out */
    FileConversations(
            Prompts prompts, Style style, int contextTokens, Supplier<Rows> passes, boolean repeat, long seed) {
        this.prompts = prompts;
        this.style = style;
        this.contextTokens = contextTokens;
        this.passes = passes;
        this.repeat = repeat;
        this.seed = seed;
        rows = passes.get();
    }

    @Override
    public @Nullable Conversation next() {
        Conversation next = nextInPass();
        if (next == null && made == 0) {
            throw new InputException(
                    "No conversation in %s fits the server's context of %d tokens. Ask for fewer output tokens or turns."
                            .formatted(prompts.dataset(), contextTokens));
        }
        if (next == null && repeat) {
            rows.close();
            rows = passes.get();
            next = nextInPass();
        }
        made++;
        return next;
    }

    private @Nullable Conversation nextInPass() {
        for (Row row = rows.next(); row != null; row = rows.next()) {
            List<Turn> turns = row.hasText()
                    ? turns(row)
                    : List.of(new Turn(List.of(Style.userMessage(text(row))), maxTokens(row.outputTokens()), null));
            if (!row.turnByTurn() || fits(turns)) {
                return new Conversation(TIER, turns, row.timestampMs());
            }
        }
        return null;
    }

    private List<Turn> turns(Row row) {
        List<Message> messages = row.messages();
        List<Integer> ends = IntStream.range(0, messages.size())
                .filter(i -> messages.get(i).role().equals("user"))
                .mapToObj(i -> i + 1)
                .toList();
        if (!row.turnByTurn() && prompts.turns() == 1) {
            return List.of(new Turn(messages.subList(0, ends.getLast()), maxTokens(row.outputTokens()), null));
        }
        List<Turn> turns = new ArrayList<>();
        int from = 0;
        for (int end : ends) {
            boolean answered = end < messages.size() && messages.get(end).role().equals("assistant");
            if (turns.size() == prompts.turns() || (!answered && end != ends.getLast())) {
                continue;
            }
            String answer = answered ? messages.get(end).content() : null;
            Integer own = row.outputTokens();
            if (own == null && answer != null && row.turnByTurn()) {
                own = Math.max(1, answer.length() / CHARS_PER_TOKEN);
            }
            turns.add(new Turn(messages.subList(from, end), maxTokens(own), style.scripted() ? answer : null));
            from = end + 1;
        }
        return turns;
    }

    /** ShareGPT holds dialogues of any length, which would only be refused; other rows are sent as they are. */
    private boolean fits(List<Turn> turns) {
        long tokens = 0;
        for (Turn turn : turns) {
            tokens += turn.maxTokens();
            for (Message message : turn.messages()) {
                tokens += message.content().length() / FEWEST_CHARS_PER_TOKEN;
            }
        }
        return tokens <= contextTokens;
    }

    private int maxTokens(@Nullable Integer own) {
        return own == null || prompts.outputTokensGiven() ? prompts.outputTokens() : own;
    }

    /** A whole block's text follows from its id, so that rows which name the same blocks share a prefix. */
    private String text(Row row) {
        int left = style.textTokens(row.inputTokens());
        StringBuilder text = new StringBuilder();
        long[] ids = row.blockIds();
        int block = 0;
        for (; block < ids.length && left > Row.BLOCK_TOKENS; block++) {
            text.append(style.passage(Seeds.derive(seed, "block", ids[block]), Row.BLOCK_TOKENS));
            left -= Row.BLOCK_TOKENS;
        }
        long last = block < ids.length ? Seeds.derive(seed, "block", ids[block]) : Seeds.derive(seed, "row", made);
        return text.append(style.ending(last, left)).toString();
    }

    @Override
    public void close() {
        rows.close();
    }
}
