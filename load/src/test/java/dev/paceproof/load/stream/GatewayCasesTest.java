package dev.paceproof.load.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.metrics.StreamWarnings;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each answer has 20 tokens, the first after 100 ms and the rest 20 ms apart. Where there is reasoning, it is the first 15. */
class GatewayCasesTest {
    private static final String WORD = Events.content(" word");

    private static String ending(String counts) {
        return Events.finish("length") + Events.data("{'choices':[]," + counts + "}") + Events.DONE;
    }

    private static List<Double> times(RequestRecord answer) {
        return Arrays.asList(Latencies.ttftMs(answer), Latencies.firstAnswerMs(answer), Latencies.tpotMs(answer));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'content':[{'type':'thinking','thinking':[{'type':'text','text':' hmm'}]}]",
                "'content':[{'type':'thinking','thinking':' hmm'}]",
                "'content':[{'type':'reasoning','text':' hmm'}]",
                "'thinking':' hmm'",
                "'reasoning_details':[{'type':'reasoning.text','text':' hmm'}]",
                "'reasoning':' hmm','reasoning_details':[{'type':'reasoning.text','text':' hmm'}]"
            })
    void reasoningIsReadWhereverItStands(String thought) {
        RequestRecord answer = new Playback()
                .paced(100, 15, Events.delta(thought))
                .paced(400, 5, WORD)
                .then(Events.ending(20))
                .end();
        assertThat(times(answer)).containsExactly(100.0, 400.0, 20.0);
        assertThat(answer.reasoning()).isEqualTo(" hmm".repeat(15));
    }

    @ParameterizedTest
    @ValueSource(strings = {"<think>", "Well"})
    void theAnswerBeginsAfterAClosingMark(String opening) {
        RequestRecord answer = new Playback()
                .at(100, Events.content(opening))
                .paced(120, 12, WORD)
                .at(360, Events.content("</th"))
                .at(380, Events.content("ink>\\n"))
                .paced(400, 5, WORD)
                .then(Events.ending(20))
                .end();
        assertThat(times(answer)).containsExactly(100.0, 400.0, 20.0);
        assertThat(Latencies.firstAnswerMs(new Playback()
                        .at(100, Events.content("<think>"))
                        .paced(120, 19, WORD)
                        .then(Events.ending(20))
                        .end()))
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'usage':{'prompt_tokens':9,'completion_tokens':20,'total_tokens':29,'completion_tokens_details':{'reasoning_tokens':15}}",
                "'usage':{'prompt_tokens':9,'completion_tokens':20,'reasoning_tokens':15}",
                "'usage':{'prompt_tokens':9,'completion_tokens':5,'total_tokens':29,'completion_tokens_details':{'reasoning_tokens':15}}"
            })
    void reasoningThatIsCountedAndNotStreamedDoesNotShortenTheTimePerToken(String counts) {
        RequestRecord answer =
                new Playback().paced(400, 5, WORD).then(ending(counts)).end();
        assertThat(times(answer)).containsExactly(400.0, 400.0, 20.0);
        assertThat(answer.outputTokens()).isEqualTo(20);
        assertThat(warnings(answer)).singleElement().asString().contains("15 reasoning tokens");
        assertThat(warnings(new Playback()
                        .paced(100, 15, Events.delta("'reasoning':' hmm'"))
                        .paced(400, 5, WORD)
                        .then(ending(counts))
                        .end()))
                .isEmpty();
    }

    private static List<String> warnings(RequestRecord answer) {
        StreamWarnings warnings = new StreamWarnings();
        warnings.add(answer.chunks());
        return warnings.sentences();
    }

    @Test
    void aBufferedStreamHasNoTimePerToken() {
        RequestRecord whole = new Playback().at(480, Events.answer(20)).end();
        RequestRecord lumps = new Playback(200, 170)
                .at(1700, WORD.repeat(80))
                .at(3300, WORD.repeat(80))
                .at(3500, WORD.repeat(10) + Events.ending(170))
                .end();
        for (RequestRecord answer : List.of(whole, lumps)) {
            assertThat(Latencies.tpotMs(answer)).isNull();
            assertThat(Measures.of(Stream.of(answer)).summaries().get("itl_ms")).isNull();
            assertThat(warnings(answer)).singleElement().asString().contains("buffered");
        }
        RequestRecord speculated = new Playback()
                .at(100, WORD)
                .at(150, WORD.repeat(18))
                .at(290, WORD + Events.ending(20))
                .end();
        assertThat(Latencies.tpotMs(speculated)).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'usage':{'input_tokens':9,'output_tokens':20,'input_tokens_details':{'cached_tokens':4}}",
                "'usage':{'prompt_tokens':9,'completion_tokens':20,'prompt_cache_hit_tokens':4}",
                "'x_groq':{'usage':{'prompt_tokens':9,'completion_tokens':20,'cached_tokens':4}}",
                "'usageMetadata':{'promptTokenCount':9,'candidatesTokenCount':20,'cachedContentTokenCount':4}",
                "'timings':{'prompt_n':5,'cache_n':4,'predicted_n':20}",
                "'choices':[{'usage':{'prompt_tokens':9,'completion_tokens':20,'cached_tokens':4}}]"
            })
    void countsAreReadWhereverTheyStand(String counts) {
        RequestRecord answer = new Playback()
                .paced(100, 10, WORD)
                .then(Events.finish("length") + Events.data("{" + counts + "}") + Events.DONE)
                .end();
        assertThat(List.of(answer.inputTokens(), answer.outputTokens(), answer.cachedTokens()))
                .containsExactly(9, 20, 4);
    }
}
