package dev.paceproof.load.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.RequestRecord.CountSource;
import dev.paceproof.load.stream.AnswerReader;
import dev.paceproof.load.stream.Transcript;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole responses from llama.cpp b9222, Ollama 0.24 and vLLM 0.32, each asked for four tokens of SmolLM2-135M. */
class RecordingsTest {
    private static AnswerReader replay(String name, int bytesAtOnce) throws IOException {
        AnswerReader reader = new AnswerReader(4, true);
        ResponseDecoder decoder = new ResponseDecoder();
        decoder.expect(reader);
        try (InputStream in = RecordingsTest.class.getResourceAsStream(name + ".response")) {
            byte[] bytes = in.readAllBytes();
            for (int from = 0; from < bytes.length; from += bytesAtOnce) {
                decoder.feed(bytes, from, Math.min(bytes.length, from + bytesAtOnce), 0);
            }
        }
        assertThat(decoder.complete()).isTrue();
        reader.finish(0, null);
        return reader;
    }

    @ParameterizedTest
    @CsvSource({
        "llama-cpp-chat,        Hello! How can, 31, 4, 0, 1 1 1 1",
        "llama-cpp-completions, 言:,             4, 3, 3, 2 1 1",
        "llama-cpp-whole,       Hello! How can, 31, 0, 0, 4",
        "ollama-chat,           I'm glad you,   10, 0, 4, 1 1 1 1",
        "ollama-completions,    I'm glad you,   10, 0, 0, 1 1 1 1",
        "vllm-chat,             Hello! How can, 31, 4, 0, 1 1 1 1",
        "vllm-completions,      言:,             4, 0, 4, 1 1 1 1"
    })
    void readsARealAnswer(String name, String start, int promptTokens, int ids, int choices, String tokens)
            throws IOException {
        for (int bytesAtOnce : new int[] {1, 7, 1 << 16}) {
            AnswerReader reader = replay(name, bytesAtOnce);
            Transcript answer = reader.transcript();
            assertThat(reader.error()).isNull();
            assertThat(answer.text()).startsWith(start);
            assertThat(answer.finishReason()).isEqualTo("length");
            assertThat(answer.inputTokens()).isEqualTo(promptTokens);
            assertThat(answer.count()).isEqualTo(new Transcript.Count(4, CountSource.USAGE));
            assertThat(requireNonNullElse(answer.tokenIds(), new int[0])).hasSize(ids);
            assertThat(requireNonNullElse(answer.choices(), List.of())).hasSize(choices);
            assertThat(Arrays.stream(answer.chunks(4).tokens())
                            .mapToObj(String::valueOf)
                            .collect(joining(" ")))
                    .isEqualTo(tokens);
        }
    }

    @Test
    void readsARealRefusal() throws IOException {
        assertThat(replay("llama-cpp-too-long", 5).error()).startsWith("HTTP 400: request (1491 tokens) exceeds");
    }
}
