package dev.paceproof.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.dialects.spi.Reply;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ResponseDecoderTest {
    private record Decoded(Reply reply, boolean whole, boolean reusable) {}

    private static Decoded decode(byte[] bytes, Random splits) throws IOException {
        ReplyCollector collector = new ReplyCollector(false);
        ResponseDecoder decoder = new ResponseDecoder();
        decoder.expect(collector);
        for (int from = 0; from < bytes.length; ) {
            int to = splits == null ? bytes.length : Math.min(bytes.length, from + 1 + splits.nextInt(9));
            decoder.feed(bytes, from, to, 0);
            from = to;
        }
        return new Decoded(
                collector.reply(),
                decoder.complete() || decoder.endsByClosing(),
                decoder.complete() && decoder.keepsAlive());
    }

    private static Decoded decode(String response) throws IOException {
        return decode(response.getBytes(UTF_8), null);
    }

    private static String pick(Random random, String... options) {
        return options[random.nextInt(options.length)];
    }

    private static String response(Random random) {
        int framing = random.nextInt(3);
        StringBuilder text = new StringBuilder(framing == 0 ? "HTTP/1.1" : pick(random, "HTTP/1.1", "HTTP/1.0"))
                .append(pick(random, " 200 OK", " 200 ", " 404 Not Found", " 503 Busy"))
                .append("\r\n")
                .append(pick(
                        random, "", "Connection: close\r\n", "connection:Keep-Alive\r\n", "X-Connection: close\r\n"))
                .append(pick(random, "", "X-Long: " + "v".repeat(500) + "\r\n", "Content-Encoding: identity\r\n"));
        List<String> pieces = Stream.generate(
                        () -> pick(random, "x", "0\r\n\r\n", "data: {}\n\n").repeat(1 + random.nextInt(40)))
                .limit(random.nextInt(5))
                .toList();
        String body = String.join("", pieces);
        if (framing == 0) {
            text.append(pick(random, "Transfer-Encoding: chunked", "TRANSFER-ENCODING:  Chunked "))
                    .append("\r\n\r\n");
            for (String piece : pieces) {
                text.append(pick(random, "%x", "%X", "%06x", "%x;a=b").formatted(piece.length()))
                        .append("\r\n" + piece + "\r\n");
            }
            return text + "0\r\n" + pick(random, "", "Trailing: yes\r\n") + "\r\n";
        }
        return text + (framing == 1 ? "content-length: " + body.length() + "\r\n" : "") + "\r\n" + body;
    }

    @Property(tries = 600, seed = "5")
    void agreesWithNettyHoweverTheBytesAreSplit(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String response = response(random);
        byte[] bytes = response.getBytes(UTF_8);
        EmbeddedChannel netty = new EmbeddedChannel(new HttpResponseDecoder(), new HttpObjectAggregator(1 << 20));
        boolean endedUnclosed = netty.writeInbound(Unpooled.wrappedBuffer(bytes));
        netty.finish();
        FullHttpResponse expected = netty.readInbound();
        assertThat(expected.decoderResult().isSuccess()).isTrue();
        assertThat(decode(bytes, random))
                .as(response)
                .isEqualTo(new Decoded(
                        new Reply(expected.status().code(), expected.content().toString(UTF_8)),
                        true,
                        endedUnclosed && HttpUtil.isKeepAlive(expected)));
        expected.release();
        if (endedUnclosed) {
            assertThat(decode(Arrays.copyOf(bytes, random.nextInt(bytes.length)), random)
                            .whole())
                    .isFalse();
        }
    }

    @Property(tries = 2000, seed = "6")
    void damagedBytesFailCleanlyAndAlikeInAnySplit(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = response(random).getBytes(UTF_8);
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
        assertThat(outcome(bytes, random)).isEqualTo(outcome(bytes, null));
    }

    private static Object outcome(byte[] bytes, Random splits) {
        try {
            return decode(bytes, splits);
        } catch (IOException e) {
            return e.getMessage();
        }
    }

    @Test
    void passesOverInterimResponsesAndReadsBareLineFeeds() throws IOException {
        assertThat(decode("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200\nContent-Length: 2\n\nok"))
                .isEqualTo(new Decoded(new Reply(200, "ok"), true, true));
        assertThat(decode("HTTP/1.1 204 No Content\r\n\r\n")).isEqualTo(new Decoded(new Reply(204, ""), true, true));
    }

    @Test
    void bytesAfterTheEndSpoilTheConnection() throws IOException {
        assertThat(decode("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nokay"))
                .isEqualTo(new Decoded(new Reply(200, "ok"), true, false));
    }

    @Test
    void refusesWhatItCannotFrame() {
        String ok = "HTTP/1.1 200 OK\r\n";
        Map.of(
                        "SSH-2.0-OpenSSH\r\n",
                        "not HTTP",
                        ok + "Content-Length: -1\r\n",
                        "Content-Length",
                        ok + "Content-Length: 1\r\nContent-Length: 2\r\n",
                        "Content-Length",
                        ok + "Content-Encoding: gzip\r\n",
                        "compressed",
                        ok + "X: " + "x".repeat(70_000),
                        "64 KiB",
                        "HTTP/1.1 102 Processing\r\n\r\n".repeat(3000),
                        "64 KiB",
                        FakeServer.STREAM_HEAD + "1;" + "x".repeat(70_000),
                        "64 KiB",
                        FakeServer.STREAM_HEAD + "f".repeat(16) + "\r\n",
                        "chunked",
                        FakeServer.STREAM_HEAD + "1\r\nab\r\n",
                        "chunked")
                .forEach((response, message) -> assertThatThrownBy(() -> decode(response))
                        .isInstanceOf(ProtocolException.class)
                        .hasMessageContaining(message));
    }
}
