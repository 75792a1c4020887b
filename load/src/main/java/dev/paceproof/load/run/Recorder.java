package dev.paceproof.load.run;

import dev.paceproof.dialects.spi.ErrorText;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.RequestRecord.CountSource;
import dev.paceproof.load.dialect.RequestEncoder;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.stream.Transcript;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns an ended request into its record. It may ask the server's tokenizer, so it never runs on an event loop. */
final class Recorder {
    private static final int MAX_TOKENIZER_FAILURES = 3;

    private final @Nullable Tokenizer tokenizer;
    private final RequestEncoder encoder;
    private final Server server;
    private int tokenizerFailures;

    Recorder(@Nullable Tokenizer tokenizer, RequestEncoder encoder, Server server) {
        this.tokenizer = tokenizer;
        this.encoder = encoder;
        this.server = server;
    }

    RequestRecord record(Flight flight) throws InterruptedException {
        PlannedRequest planned = flight.planned();
        Transcript transcript = flight.answer().transcript();
        String error = flight.answer().error();
        Transcript.Count count = transcript.count();
        if (error == null && count.source() == CountSource.CHUNKS && transcript.hasText()) {
            count = recount(transcript).orElse(count);
        }
        return new RequestRecord(
                planned.index(),
                planned.tier(),
                planned.prompt(),
                planned.maxTokens(),
                flight.scheduledUs(),
                flight.readyUs(),
                flight.sentUs(),
                flight.endedUs(),
                error == null
                        ? null
                        : ErrorText.tidy(encoder.redact(error))
                                + advice(flight.answer().status(), error),
                transcript.finishReason(),
                transcript.text(),
                transcript.reasoning(),
                transcript.toolCalls(),
                transcript.inputTokens(),
                count.tokens(),
                transcript.cachedTokens(),
                count.source(),
                transcript.tokenIds(),
                transcript.chunks(count.tokens()),
                transcript.choices());
    }

    /** What a user can do about a refusal that may come of something that Paceproof chose. */
    private String advice(int status, String error) {
        List<String> advice = new ArrayList<>();
        List<String> models = server.modelsChosenFrom();
        if (status == 404 || status == 405) {
            advice.add("the request went to " + encoder.path() + "; --path sets another");
        }
        if (models.size() > 1
                && (status / 100 == 4 || status == 500 || status == 501)
                && status != 401
                && status != 429) {
            advice.add("it asked for the first of the server's models, which are "
                    + ErrorText.tidy(String.join(", ", models)) + "; --model chooses one");
        }
        if (status / 100 == 4 && error.contains("temperature")) {
            advice.add("--temperature sets another temperature");
        }
        return advice.isEmpty() ? "" : " (" + String.join("; ", advice) + ")";
    }

    /** The whole text at once: chunk by chunk, tokens would be cut in two. */
    private Optional<Transcript.Count> recount(Transcript transcript) throws InterruptedException {
        if (tokenizer == null || tokenizerFailures >= MAX_TOKENIZER_FAILURES) {
            return Optional.empty();
        }
        String output = transcript.reasoning() + transcript.text() + transcript.toolCalls();
        try {
            int tokens = tokenizer.tokenize(output).length;
            // No tokenizer makes more tokens than there are bytes, besides a leading space.
            return tokens > 0 && tokens <= 3L * output.length() + 1
                    ? Optional.of(new Transcript.Count(tokens, CountSource.TOKENIZER))
                    : Optional.empty();
        } catch (IOException e) {
            tokenizerFailures++;
            return Optional.empty();
        }
    }
}
