package dev.paceproof.load.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventScannerTest {
    private static List<Object> meaning(Event event) {
        return Arrays.asList(
                event.answer().toString(),
                event.thought().toString(),
                event.toolName.toString() + event.toolArguments,
                Arrays.toString(event.ids.toArray()),
                event.choices,
                event.hasChoice,
                event.promptTokens,
                event.completionTokens,
                event.cachedTokens,
                event.reasoningTokens,
                event.totalTokens,
                event.finishReason,
                event.error);
    }

    @Property(tries = 150, seed = "2")
    void whateverItAcceptsMeansWhatJacksonSays(@ForAll long seed) {
        RandomEvents events = new RandomEvents(seed);
        Event scanned = new Event();
        EventScanner scanner = new EventScanner(scanned, seed % 4 == 0);
        int accepted = 0;
        String shape = "";
        for (int i = 0; i < 400; i++) {
            // The same shape several times over, so that the shortcut for a repeat is taken, and misled.
            shape = i % 4 == 0 ? events.shape() : shape;
            String text = i % 16 == 15 ? events.text() + ",\"reasoning\":" + events.text() : events.text();
            byte[] bytes = events.damaged(events.filled(shape, text), 3);
            if (scanner.scan(bytes, 0, bytes.length)) {
                accepted++;
                Event parsed = new Event();
                String event = new String(bytes, UTF_8);
                assertThat(EventTree.read(bytes, 0, bytes.length, parsed, seed % 4 == 0))
                        .as(event)
                        .isTrue();
                assertThat(meaning(scanned)).as(event).isEqualTo(meaning(parsed));
            }
        }
        assertThat(accepted).isBetween(30, 340);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c0af", "e08080", "eda080", "f4908080", "f888808080", "80", "e8aa"})
    void brokenUtf8IsLeftToJackson(String hex) {
        byte[] inside = HexFormat.of().parseHex(hex + "22");
        assertThat(JsonStrings.read(inside, 0, inside.length, new Chars())).isEqualTo(JsonStrings.UNUSUAL);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'delta':{'content':'語#'}",
                "'delta':{'content':'語#'},'token_ids':[1#]",
                "'delta':{'tool_calls':[{'index':0,'function':{'arguments':'語#'}}]}",
                "'delta':{'content':'語#'},'logprobs':{'content':[{'id':1#,'token':'#','bytes':[#,7],'logprob':-0.#1,'top_logprobs':[{'id':#,'logprob':-1e-#}]}]}"
            })
    void anEventAllocatesNothingButRoomForItsResult(String fields) {
        int events = 16_384;
        byte[] stream = IntStream.rangeClosed(1, events)
                .mapToObj(i -> Events.choice(fields.replace("#", "" + i % 10), i % 8 == 0 ? Events.usageField(i) : ""))
                .collect(joining())
                .getBytes(UTF_8);
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        new AnswerReader(events, false).onBody(stream, 0, stream.length, 0);
        AnswerReader reader = new AnswerReader(events, false);
        long before = threads.getCurrentThreadAllocatedBytes();
        reader.onBody(stream, 0, stream.length, 0);
        // A chunk keeps 24 bytes and its text, in arrays that double. One object an event would add 16 at least.
        assertThat((threads.getCurrentThreadAllocatedBytes() - before) / events)
                .isLessThan(fields.contains("id") ? 72 : 64);
        assertThat(reader.transcript().text() + reader.transcript().toolCalls()).hasSize(2 * events);
    }
}
