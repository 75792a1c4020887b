package dev.paceproof.load.stream;

import static dev.paceproof.judge.metrics.Latencies.e2eMs;
import static dev.paceproof.judge.metrics.Latencies.firstAnswerMs;
import static dev.paceproof.judge.metrics.Latencies.tpotMs;
import static dev.paceproof.judge.metrics.Latencies.ttftMs;
import static dev.paceproof.load.stream.Events.DONE;
import static dev.paceproof.load.stream.Events.choice;
import static dev.paceproof.load.stream.Events.content;
import static dev.paceproof.load.stream.Events.data;
import static dev.paceproof.load.stream.Events.delta;
import static dev.paceproof.load.stream.Events.ending;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.RequestRecord;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams whose channels or framing have given other tools a wrong time. */
class TimingCasesTest {
    private static void assertPlain(RequestRecord request, double ttftMs) {
        assertThat(request.error()).isNull();
        assertThat(ttftMs(request)).isEqualTo(ttftMs);
        assertThat(tpotMs(request)).isEqualTo(20);
        assertThat(request.outputTokens()).isEqualTo(20);
    }

    static Stream<String> nothings() {
        return Stream.of(
                delta("'role':'assistant','content':''"),
                delta("'role':'assistant','content':null,'reasoning':'','tool_calls':[]"),
                delta("'tool_calls':[{'index':0,'id':'call_1','function':{'arguments':''}}]"),
                choice("'delta':{'role':'assistant'}", Events.usageField(0)),
                choice("'text':''", ""),
                data("{'choices':[],'prompt_filter_results':[{}]}"),
                data("{'choices':[{'index':1,'delta':{'content':'another answer'}}]}"),
                data("{'error':null}"),
                ":\n\n",
                ": ping\n\n",
                ": data: {\"error\":\"in a comment\"}\n\n",
                "event: ping\ndata: 2026-01-01\n\n",
                "retry: 100\nid: 7\n\n",
                "data:\n\n",
                "\uFEFF\n\n");
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.MethodSource("nothings")
    void whatCarriesNoTokenStartsNoClock(String nothing) {
        RequestRecord request = new Playback()
                .at(0, nothing)
                .at(100, nothing)
                .paced(300, 20, content("a"))
                .at(900, nothing)
                .then(ending(20))
                .end();
        assertPlain(request, 300);
        assertThat(request.chunks().count()).isEqualTo(20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'reasoning':'r'",
                "'reasoning_content':'r'",
                "'reasoning':'r','reasoning_content':'r','content':''"
            })
    void reasoningIsAFirstTokenButNotAFirstAnswer(String fields) {
        RequestRecord request = new Playback()
                .paced(100, 10, delta(fields))
                .paced(300, 10, content("a"))
                .then(ending(20))
                .end();
        assertPlain(request, 100);
        assertThat(firstAnswerMs(request)).isEqualTo(300);
        assertThat(request.reasoning()).isEqualTo("r".repeat(10));
        assertThat(request.text()).isEqualTo("a".repeat(10));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'tool_calls':[{'function':{'name':'f','arguments':'x'}}]", "'function_call':{'arguments':'fx'}"
            })
    void toolCallsAreTokens(String fields) {
        RequestRecord request =
                new Playback().paced(100, 20, delta(fields)).then(ending(20)).end();
        assertPlain(request, 100);
        assertThat(firstAnswerMs(request)).isNull();
        assertThat(request.toolCalls()).isEqualTo("fx".repeat(20));
    }

    @Test
    void anEventOnTwoChannelsIsOneArrival() {
        RequestRecord request = new Playback()
                .at(100, delta("'reasoning':'r','content':'a'"))
                .paced(120, 19, content("a"))
                .then(ending(20))
                .end();
        assertPlain(request, 100);
        assertThat(firstAnswerMs(request)).isEqualTo(100);
    }

    static Stream<UnaryOperator<String>> framings() {
        return Stream.of(
                event -> event,
                event -> event.replace("\n", "\r\n").replace("data: ", "data:"),
                event -> event.replace("\n", "\r"),
                event -> event.replace("\n\n", "\n"),
                event -> event.replace("\n\n", " \n\n\n").replace("data: ", "event: message\nid: 1\ndata:  "),
                event -> event.replace(",\"choices\"", ",\r\ndata: \"choices\""),
                event -> event.replace("\":", "\": ").replace("\"content\": \"a\"", "\"content\": [{\"text\": \"a\"}]"),
                event -> event.replace("\"delta\":{\"content\":\"a\"}", "\"text\":\"a\""));
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.MethodSource("framings")
    void everyFramingReadsAsThePlainStream(UnaryOperator<String> framing) {
        RequestRecord request = new Playback()
                .paced(100, 20, framing.apply(content("a")))
                .then(framing.apply(ending(20)))
                .end();
        assertPlain(request, 100);
        assertThat(request.text()).isEqualTo("a".repeat(20));
    }

    @Test
    void aCharacterCutBetweenTwoWritesStaysWholeAndArrivesWithTheSecond() {
        byte[] event = content("語").getBytes(UTF_8);
        int cut = content("語").indexOf('語') + 1;
        Playback playback = new Playback();
        for (int ms = 100; ms < 500; ms += 20) {
            playback.at(ms - 5, Arrays.copyOf(event, cut)).at(ms, Arrays.copyOfRange(event, cut, event.length));
        }
        RequestRecord request = playback.then(ending(20)).end();
        assertPlain(request, 100);
        assertThat(request.text()).isEqualTo("語".repeat(20));
    }

    @Test
    void aSurrogatePairCutBetweenTwoEventsStaysWhole() {
        assertThat(new Playback()
                        .then(content("\\ud83d") + content("\\ude42") + ending(2))
                        .end()
                        .text())
                .isEqualTo("🙂");
    }

    @Test
    void theAnswerEndsAtItsMarkerThoughTheConnectionStaysOpen() {
        Playback playback =
                new Playback().paced(100, 20, content("a")).at(500, ending(20).replace(DONE, ""));
        assertThat(playback.satisfied()).isFalse();
        assertThat(playback.at(510, DONE).satisfied()).isTrue();
        assertThat(e2eMs(playback.at(800, content("late")).end(900, new IOException("reset"))))
                .isEqualTo(510);
    }

    @Test
    void anAnswerThatIsNotStreamedIsOneChunkAtItsEnd() {
        RequestRecord request = new Playback()
                .at(50, "\n {\"choices\":[{\"message\":{\"content\":\"whole\"},\n")
                .at(480, "\"finish_reason\":\"stop\"}],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":5}}")
                .end();
        assertThat(request.error()).isNull();
        assertThat(request.chunks().tokens()).containsExactly(5);
        assertThat(ttftMs(request)).isEqualTo(480);
        assertThat(tpotMs(request)).isNull();
    }
}
