package dev.paceproof.checks.ask;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.dialects.spi.ErrorText;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.suite.Expectation;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.dialect.RequestEncoder;
import dev.paceproof.load.http.ResponseListener;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.stream.AnswerReader;
import dev.paceproof.load.stream.Transcript;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Sends a task's request, and keeps the raw response beside what the load client makes of it. */
public final class TaskClient {
    private static final int MOST_RAW_BYTES = 64 << 20;
    private static final int MOST_KEPT_PROMPT_CHARS = 4000;
    private static final int ABANDONED_TOKENS = 64;

    private final Server server;
    private final Capabilities engine;
    private final Workload workload;
    private final long startNs = System.nanoTime();

    public TaskClient(Server server, Capabilities engine, Workload workload) {
        this.server = server;
        this.engine = engine;
        this.workload = workload;
    }

    /** The messages stand for the task's own. */
    public Response ask(long index, Task task, List<JsonNode> messages, int maxTokens, int topLogprobs)
            throws InterruptedException {
        RequestEncoder encoder = encoder(task, messages, task.stream(), topLogprobs);
        Tee tee = new Tee(new AnswerReader(maxTokens, topLogprobs > 0), false);
        long sentUs = (System.nanoTime() - startNs) / 1000;
        exchange(encoder.encode(prompt(messages, Integer.MAX_VALUE), maxTokens), tee);
        synchronized (tee) {
            Transcript transcript = tee.reader.transcript();
            Transcript.Count count = transcript.count();
            String error = tee.reader.error();
            RequestRecord record = new RequestRecord(
                    index,
                    task.id(),
                    prompt(messages, MOST_KEPT_PROMPT_CHARS),
                    maxTokens,
                    sentUs,
                    sentUs,
                    sentUs,
                    (System.nanoTime() - startNs) / 1000,
                    error == null ? null : ErrorText.tidy(encoder.redact(error)),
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
            return Response.of(record, tee.reader.status(), tee.raw.toString(UTF_8));
        }
    }

    /** Starts a stream, and hangs up at its first text. */
    public void abandon(Task task, List<JsonNode> messages) throws InterruptedException {
        exchange(
                encoder(task, messages, true, 0).encode(prompt(messages, Integer.MAX_VALUE), ABANDONED_TOKENS),
                new Tee(new AnswerReader(ABANDONED_TOKENS, false), true));
    }

    public boolean chats() {
        return workload.request().api() == RequestOptions.Api.CHAT;
    }

    /** The text of the messages, each cut to this length. */
    public static Prompt prompt(List<JsonNode> messages, int mostChars) {
        return new Prompt(messages.stream()
                .map(message -> {
                    JsonNode content = message.path("content");
                    return new Prompt.Message(
                            message.path("role").asString(""),
                            Format.shortened(
                                    content.isContainer() ? content.toString() : content.asString(""), mostChars));
                })
                .toList());
    }

    private RequestEncoder encoder(Task task, List<JsonNode> messages, boolean stream, int topLogprobs) {
        Map<String, JsonNode> fields = new HashMap<>(task.request());
        if (chats()) {
            fields.put("messages", Json.MAPPER.createArrayNode().addAll(messages));
        }
        // llama.cpp refuses log-probabilities, and so ids, in a stream that has tools.
        boolean details = !(stream && fields.containsKey("tools"));
        // Usage needs no answer, and a tokenizer route may render a switch otherwise than the chat does.
        RequestOptions options = task.expect().wire().contains(Expectation.Wire.USAGE)
                ? workload.request()
                : Thinking.of(engine).brief(workload.request());
        return new RequestEncoder(
                server,
                engine,
                options.forCheck(stream, 0, fields),
                new Wishes(false, details && task.skill(), details ? topLogprobs : 0));
    }

    private void exchange(byte[] request, Tee tee) throws InterruptedException {
        IOException failure = null;
        try {
            server.exchange(request, tee, Duration.ofMillis(workload.timeoutMs()));
        } catch (IOException e) {
            failure = e;
        }
        synchronized (tee) {
            tee.reader.finish(System.nanoTime(), failure);
        }
    }

    /** Synchronized, since after a timeout an event loop may still be delivering. */
    private static final class Tee implements ResponseListener {
        final AnswerReader reader;
        final ByteArrayOutputStream raw = new ByteArrayOutputStream();
        private final boolean hangsUp;

        Tee(AnswerReader reader, boolean hangsUp) {
            this.reader = reader;
            this.hangsUp = hangsUp;
        }

        @Override
        public synchronized void onSent(long nowNs) {
            reader.onSent(nowNs);
        }

        @Override
        public synchronized void onStatus(int status) {
            reader.onStatus(status);
        }

        @Override
        public synchronized void onBody(byte[] bytes, int from, int to, long nowNs) {
            raw.write(bytes, from, Math.min(to - from, MOST_RAW_BYTES - raw.size()));
            reader.onBody(bytes, from, to, nowNs);
        }

        @Override
        public synchronized boolean satisfied() {
            return reader.satisfied() || (hangsUp && reader.transcript().hasText());
        }
    }
}
