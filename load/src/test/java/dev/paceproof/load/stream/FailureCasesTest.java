package dev.paceproof.load.stream;

import static dev.paceproof.load.stream.Events.DONE;
import static dev.paceproof.load.stream.Events.content;
import static dev.paceproof.load.stream.Events.data;
import static dev.paceproof.load.stream.Events.ending;
import static dev.paceproof.load.stream.Events.finish;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.spi.ErrorText;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.metrics.Measures;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures that come after the status line has said 200, and the limits on what a server may send. */
class FailureCasesTest {
    private static Playback fiveTokens() {
        return new Playback().paced(100, 5, content("a"));
    }

    static Stream<String> errors() {
        return Stream.of(
                data("{'error':{'message':'out of memory','code':500}}"),
                data("{'error':'out of memory'}"),
                data("{'object':'error','message':'out of memory'}"),
                data("{'error':{'reason':'out of memory'},'choices':[{'delta':{},'finish_reason':'stop'}]}"),
                "error: {\"message\":\"out of memory\"}\n\n",
                "event: error\ndata: out of memory\n\n",
                ":\n{\"error\":{\"message\":\"out of memory\"}}\n");
    }

    @ParameterizedTest
    @MethodSource("errors")
    void anErrorEventFailsTheRequestAndKeepsItsMessage(String error) {
        for (RequestRecord request : List.of(
                new Playback().then(error + DONE).end(),
                fiveTokens().then(error.stripTrailing()).end(),
                fiveTokens().then(finish("stop") + error + ending(5)).end())) {
            assertThat(request.error())
                    .startsWith("the server reported an error")
                    .contains("out of memory");
            Measures measures = Measures.of(Stream.of(request));
            assertThat(measures.outputTokens()).isZero();
            assertThat(measures.summaries().values()).containsOnlyNulls();
        }
    }

    @Test
    void anAnswerWithNoFinishReasonFailsUnlessItIsMarkedDoneAtFullLength() {
        assertThat(fiveTokens().end().error()).contains("no finish reason");
        assertThat(fiveTokens().then(DONE).end().error()).contains("no finish reason");
        assertThat(fiveTokens().then(finish("") + DONE).end().error()).contains("no finish reason");
        assertThat(new Playback().paced(100, 20, content("a")).end().error()).contains("no finish reason");
        assertThat(new Playback().paced(100, 20, content("a")).then(DONE).end().error())
                .isNull();
        assertThat(fiveTokens().then(finish("stop").stripTrailing()).end().error())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "error"})
    void aFinishReasonCanBeAFailure(String reason) {
        assertThat(fiveTokens().then(finish(reason) + DONE).end().error()).endsWith("finish reason " + reason);
    }

    @Test
    void aBrokenConnectionFailsEvenAfterTheFinishReason() {
        assertThat(fiveTokens()
                        .then(finish("stop"))
                        .end(300, new IOException("reset"))
                        .error())
                .isEqualTo("reset");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'choices':[{'delta':{'content':'a",
                "{'choices':[]}}",
                "{'choices':[]}{}",
                "null",
                "[1]",
                "oops",
                "[DONE"
            })
    void oneBrokenEventFailsTheRequest(String broken) {
        assertThat(fiveTokens()
                        .then(data(broken))
                        .paced(300, 14, content("a"))
                        .then(ending(20))
                        .end()
                        .error())
                .isEqualTo("an event is not a valid JSON object");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<html>Sign in</html>", DONE, "{}", "{\"choices\":[", "{\"error\":\"no\"}"})
    void aSuccessWithNoAnswerFails(String body) {
        assertThat(new Playback().then(body).end().completed()).isFalse();
    }

    @Test
    void aRefusalGivesItsStatusAndMessage() {
        assertThat(new Playback(429, 1)
                        .then("{\"error\":{\"message\":\"slow down\"}}")
                        .end()
                        .error())
                .isEqualTo("HTTP 429: slow down");
        assertThat(new Playback(502, 1).end().error()).isEqualTo("HTTP 502");
        assertThat(new Playback(500, 1).then(Events.answer(1)).end().error()).startsWith("HTTP 500");
        assertThat(new Playback(500, 1).then("x".repeat(20_000)).satisfied()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"'data: ',x", "': ',x", "'{',' '", "'data: {\n','data: ,xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\n'"})
    void anEndlessEventEndsAtItsLimit(String start, String filler) {
        byte[] mebibyte = filler.repeat((1 << 20) / filler.length()).getBytes(UTF_8);
        Playback playback = new Playback().then(start);
        int sent = 0;
        for (; sent < 40 && !playback.satisfied(); sent++) {
            playback.at(1, mebibyte);
        }
        assertThat(sent).isBetween(16, 20);
        assertThat(playback.end().error()).endsWith("larger than 16 MiB");
    }

    @Test
    void anEndlessAnswerEndsAtItsLimit() {
        assertThat(new Playback()
                        .paced(0, 60_000, content("a"))
                        .then(ending(60_000))
                        .end()
                        .error())
                .isNull();
        assertThat(new Playback().paced(0, 70_000, content("a")).end().error()).contains("far past its length limit");
        assertThat(new Playback()
                        .paced(0, 9, content("a".repeat(1 << 20)))
                        .end()
                        .error())
                .contains("far past");
    }

    @Test
    void messagesAreShortPlainAndTheSameForTheSameFailure() {
        assertThat(ErrorText.tidy("request 123e4567-e89b-12d3-a456-426614174000\r\n\u001b[2Jfailed\u202e"))
                .isEqualTo("request <id> [2Jfailed");
        assertThat(ErrorText.tidy("chatcmpl-" + "0f".repeat(16) + " hit 2048")).isEqualTo("chatcmpl-<id> hit 2048");
        assertThat(ErrorText.tidy("🙂".repeat(5000))).isEqualTo("🙂".repeat(ErrorText.MAX_CHARS - 1) + "…");
    }
}
