package dev.paceproof.trial.bench;

import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.bench.Round;
import dev.paceproof.evidence.requests.RequestRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A few of a round's answers, kept to check the server's usage against its tokenizer once the clock has stopped. */
final class AnswerSample {
    private static final int ANSWERS = 8;

    private final List<RequestRecord> answers = new ArrayList<>();

    /** The text of tool calls is not the text that the model wrote, so it cannot be counted again. */
    void offer(RequestRecord request) {
        if (answers.size() < ANSWERS
                && request.completed()
                && request.countSource() == RequestRecord.CountSource.USAGE
                && request.toolCalls().isEmpty()) {
            answers.add(request);
        }
    }

    /** Null when there is nothing to count, or the tokenizer route fails. */
    Round.@Nullable Recount recount(Tokenizer tokenizer) throws InterruptedException {
        long usageTokens = 0;
        long tokenizerTokens = 0;
        try {
            for (RequestRecord answer : answers) {
                usageTokens += answer.outputTokens();
                tokenizerTokens += answer.output().isEmpty() ? 0 : tokenizer.tokenize(answer.output()).length;
            }
        } catch (IOException _) {
            return null;
        }
        return answers.isEmpty() ? null : new Round.Recount(answers.size(), usageTokens, tokenizerTokens);
    }
}
