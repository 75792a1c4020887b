package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RowFields;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.dataset.row.Remarks;
import dev.paceproof.load.dataset.row.Row;
import dev.paceproof.load.dataset.row.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Makes a row's turns into requests, under the workload's own settings.
 *
 * @param seed of the text that stands for a row of lengths
 */
record RowRequests(Workload workload, Style style, long seed) {
    private static final Set<String> ONLY_IN_CHAT =
            Set.of("tools", "tool_choice", "functions", "function_call", "parallel_tool_calls");

    /** Rows with other numbers get other text, where their block ids do not fix it. */
    List<Conversation.Turn> turns(Row row, long number) {
        Prompts prompts = workload.prompts();
        int count = row.turns().size();
        if (prompts.options().turnsGiven() && count > prompts.turns()) {
            row.remarks().add("Later turns were left out of %s. Raise --turns to replay them.");
            count = prompts.turns();
        }
        List<Conversation.Turn> turns = new ArrayList<>();
        for (Turn turn : row.turns().subList(0, count)) {
            long turnSeed = turns.isEmpty()
                    ? Seeds.derive(seed, "row", number)
                    : Seeds.derive(seed, "turn", number, turns.size());
            List<Prompt.Message> messages = switch (turn.input()) {
                case Turn.Text text -> text.messages();
                case Turn.Length length -> List.of(Style.userMessage(text(length, turnSeed)));
            };
            int maxTokens = maxTokens(turn, row.remarks());
            boolean answerNeeded = style.scripted()
                    && turns.size() + 1 < count
                    && row.turns().get(turns.size() + 1).continues();
            turns.add(new Conversation.Turn(
                    prompt(messages, turn.fields(), row.remarks()),
                    turn.continues(),
                    maxTokens,
                    answerNeeded
                            ? requireNonNullElseGet(
                                    turn.recordedAnswer(),
                                    () -> style.passage(~turnSeed, maxTokens).substring(1))
                            : null,
                    Math.round(requireNonNullElse(turn.thinkMs(), 0.0)
                            * prompts.options().thinkTimeScale()
                            * 1000),
                    offsetUs(row, turn)));
        }
        return turns;
    }

    private @Nullable Long offsetUs(Row row, Turn turn) {
        Turn.Time start = row.time();
        Turn.Time time = turn.time();
        return workload.traffic().arrivals() != Traffic.Arrivals.TRACE
                        || turn.thinkMs() != null
                        || start == null
                        || time == null
                ? null
                : Long.valueOf(Math.round(Math.max(0, time.startMs() - start.startMs())
                        * 1000
                        / workload.traffic().traceSpeed()));
    }

    private int maxTokens(Turn turn, Remarks remarks) {
        Prompts prompts = workload.prompts();
        Integer own = turn.outputTokens();
        if (own == null && !prompts.outputTokensGiven() && turn.fields().ownEnding()) {
            remarks.add("With no length of their own, the answers of %s were limited to " + prompts.outputTokens()
                    + " tokens. --output-tokens sets that.");
        }
        return own == null || prompts.outputTokensGiven() ? prompts.outputTokens() : own;
    }

    private Prompt prompt(List<Prompt.Message> messages, RowFields written, Remarks remarks) {
        DatasetOptions options = workload.prompts().options();
        SortedMap<String, JsonNode> body = new TreeMap<>(written.body());
        for (String field : options.overridden()) {
            if (body.remove(field) != null) {
                remarks.add("The workload's own setting replaced the " + field + " of %s.");
            }
        }
        if (workload.request().api() == RequestOptions.Api.COMPLETIONS
                && (body.keySet().removeAll(ONLY_IN_CHAT)
                        || messages.stream().anyMatch(message -> message.others() != null))) {
            remarks.add(
                    "The completions API takes only text, so the tools, calls and images of %s were left out. Use --api chat.");
        }
        boolean ownEnding = written.ownEnding() && !options.holdLength();
        return new Prompt(messages, body.isEmpty() && !ownEnding ? null : new RowFields(body, ownEnding));
    }

    /** A whole block's text follows from its id, so that rows which name the same blocks share a prefix. */
    private String text(Turn.Length length, long rowSeed) {
        int blockTokens = workload.prompts().facts().blockTokens();
        int left = style.textTokens(length.tokens());
        StringBuilder text = new StringBuilder();
        long[] ids = length.blockIds();
        int block = 0;
        for (; block < ids.length && left > blockTokens; block++) {
            text.append(style.passage(Seeds.derive(seed, "block", ids[block]), blockTokens));
            left -= blockTokens;
        }
        long last = block < ids.length ? Seeds.derive(seed, "block", ids[block]) : rowSeed;
        // The chat template takes the place of the last blocks, whose ids must still tell two prompts apart.
        for (int later = block + 1; later < ids.length && workload.prompts().reading() != null; later++) {
            last = Seeds.derive(last, "block", ids[later]);
        }
        return text.append(style.ending(last, left)).toString();
    }
}
