package dev.paceproof.load.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StreamFuzzTest {
    private static final String[] BETWEEN = {"\n\n", "\n\n", "\r\n\r\n", "\r\r", "\n", "\n\n: ping\n\n"};

    @Property(tries = 1500, seed = "3")
    void anySplitOfAnyBytesGivesTheSameSoundRecord(@ForAll long seed) {
        RandomEvents events = new RandomEvents(seed);
        Random random = new Random(seed);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int i = random.nextInt(8); i > 0; i--) {
            String event =
                    "data: " + events.filled(events.shape(), events.text()) + BETWEEN[random.nextInt(BETWEEN.length)];
            out.writeBytes(events.damaged(event, 12));
        }
        out.writeBytes(events.damaged(Events.ending(random.nextInt(30)), 6));
        byte[] bytes = out.toByteArray();

        RequestRecord whole = new Playback().at(1, bytes).end();
        Playback split = new Playback();
        int longest = 1 + random.nextInt(random.nextBoolean() ? 3 : 300);
        for (int from = 0; from < bytes.length; ) {
            int to = Math.min(bytes.length, from + 1 + random.nextInt(longest));
            split.at(1, Arrays.copyOfRange(bytes, from, to));
            from = to;
        }
        assertThat(Json.MAPPER.writeValueAsString(split.end())).isEqualTo(Json.MAPPER.writeValueAsString(whole));
        assertThat(Arrays.stream(whole.chunks().tokens()).sum()).isEqualTo(whole.outputTokens());
        assertThat(Arrays.stream(whole.chunks().tokens()).allMatch(tokens -> tokens >= 0))
                .isTrue();
        assertThat(Arrays.stream(whole.chunks().chars()).sum())
                .isEqualTo(whole.output().length());
    }

    @Property(tries = 300, seed = "4")
    void noiseIsNeverAnAnswer(@ForAll byte[] noise, @ForAll boolean asEvent) {
        assertThat(new Playback()
                        .then(asEvent ? "data: " : "")
                        .at(1, noise)
                        .end()
                        .completed())
                .isFalse();
    }

    @Test
    void aStreamCutAnywhereBeforeItsFinishReasonFails() {
        String stream = Events.answer(3);
        int finished = stream.indexOf('\n', stream.indexOf("length"));
        for (int cut = 0; cut < finished; cut++) {
            assertThat(new Playback().then(stream.substring(0, cut)).end().completed())
                    .isFalse();
        }
        assertThat(new Playback().then(stream.substring(0, finished)).end().completed())
                .isTrue();
    }
}
