package dev.paceproof.load.dataset.row;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.Prompt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Puts the turns of one conversation together. */
public final class Sessions {
    private Sessions() {}

    /** The rows, of which there is at least one, have the same session id. */
    public static Row merge(List<Row> rows) {
        Row first = rows.stream().filter(row -> !row.passedOver()).findFirst().orElse(rows.getFirst());
        rows.stream()
                .filter(row -> !row.equals(first))
                .forEach(row -> first.remarks().addAll(row.remarks()));
        List<Turn> turns = new ArrayList<>();
        for (Turn turn : rows.stream().flatMap(row -> row.turns().stream()).toList()) {
            turns.add(
                    !turns.isEmpty() && repeatsBlocks(turns.getLast(), turn)
                            ? turn.asking(turn.input(), false, turn.outputTokens(), null)
                            : turn);
        }
        return first.with(inSequence(turns));
    }

    /** A length is what a turn adds to the history, unless its blocks show that it holds the history already. */
    private static boolean repeatsBlocks(Turn earlier, Turn later) {
        return earlier.input() instanceof Turn.Length before
                && later.input() instanceof Turn.Length after
                && before.blockIds().length > 0
                && after.blockIds().length > 0
                && before.blockIds()[0] == after.blockIds()[0];
    }

    /** Where each turn's start and end are known, they are sorted, and each waits as long after the one before as it did then. */
    static List<Turn> inSequence(List<Turn> turns) {
        if (turns.stream().anyMatch(turn -> turn.time() == null || turn.time().endMs() == null)) {
            return turns;
        }
        List<Turn> sequence = new ArrayList<>();
        Double endMs = null;
        for (Turn turn : turns.stream()
                .sorted(Comparator.comparingDouble(
                        each -> requireNonNull(each.time()).startMs()))
                .toList()) {
            Turn.Time time = requireNonNull(turn.time());
            sequence.add(endMs == null ? turn : turn.after(Math.max(0, time.startMs() - endMs), time));
            endMs = time.endMs();
        }
        return sequence;
    }

    /**
     * The requests of a recorded dialogue, up to a number.
     *
     * @param common the row's fields, length and time
     * @param answersGiveLengths whether a turn with no length asks for as much as its recorded answer
     */
    static List<Turn> ofDialogue(
            List<Prompt.Message> messages, Turn common, int mostTurns, boolean answersGiveLengths, Remarks remarks) {
        int last = lastAsked(messages);
        // A tool's result answers the recorded call, so the server's own answer cannot take that one's place.
        boolean plain = messages.stream()
                .noneMatch(message -> message.role().matches("tool|function")
                        || (message.role().equals("assistant") && message.others() != null));
        List<Turn> turns = new ArrayList<>();
        int from = 0;
        for (int end = 1; end <= last; end++) {
            boolean answered = end < messages.size() && messages.get(end).role().equals("assistant");
            if (!Messages.asks(messages.get(end - 1)) || (!answered && end != last)) {
                continue;
            }
            if (turns.size() == mostTurns) {
                remarks.add("Later turns were left out of %s. Raise --turns to replay them.");
                break;
            }
            String answer = answered ? messages.get(end).content() : null;
            Integer tokens = common.outputTokens() == null && answer != null && answersGiveLengths
                    ? Integer.valueOf(Values.tokensOf(answer))
                    : common.outputTokens();
            Turn turn = common.asking(new Turn.Text(messages.subList(plain ? from : 0, end)), plain, tokens, answer);
            turns.add(turns.isEmpty() ? turn : turn.after(null, null));
            from = end + 1;
        }
        return turns;
    }

    /** How many messages come before the model's last turn. */
    static int lastAsked(List<Prompt.Message> messages) {
        return IntStream.range(0, messages.size())
                        .filter(i -> Messages.asks(messages.get(i)))
                        .max()
                        .orElse(-1)
                + 1;
    }
}
