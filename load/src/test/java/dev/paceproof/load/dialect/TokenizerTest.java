package dev.paceproof.load.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.load.http.FakeServer;
import dev.paceproof.load.run.Runs;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TokenizerTest {
    private static Tokenizer of(FakeServer fake, String dialect) {
        return Dialects.tokenizer(fake.client(), new Capabilities(dialect, null, "m", null, true, false, false, false))
                .orElseThrow();
    }

    @Test
    void llamaCppRendersTheTemplateAndAddsAStartTokenToPromptsOnly() throws Exception {
        try (FakeServer fake = ProbeTest.serving(Map.of(
                "/apply-template",
                "{'prompt':'<u>Hi'}",
                "/tokenize",
                "{'tokens':[4,5]}",
                "/detokenize",
                "{'content':'Hi'}"))) {
            Tokenizer tokenizer = of(fake, "llama_cpp");
            assertThat(tokenizer.promptIds(Prompt.of("Hi"), Runs.CHAT)).containsExactly(4, 5);
            assertThat(fake.calls.getLast().body()).contains("\"content\":\"<u>Hi\"", "\"add_special\":true");
            tokenizer.tokenize("Hi");
            assertThat(fake.calls.getLast().body()).contains("\"add_special\":false");
            assertThat(tokenizer.detokenize(new int[] {4, 5})).isEqualTo("Hi");
            assertThat(fake.calls.getLast().body()).contains("\"tokens\":[4,5]");
        }
    }

    @Test
    void sglangIsSentTheMessages() throws Exception {
        try (FakeServer fake = ProbeTest.serving(Map.of("/v1/tokenize", "{'tokens':[4]}"))) {
            assertThat(of(fake, "sglang").promptIds(Prompt.of("Hi"), Runs.CHAT)).containsExactly(4);
            assertThat(fake.calls.getLast().json().at("/messages/0/content").asString())
                    .isEqualTo("Hi");
        }
    }

    @Test
    void aReplyOfAnotherShapeIsAnError() throws Exception {
        try (FakeServer fake = ProbeTest.serving(Map.of("/tokenize", "{'tokens':['a']}"))) {
            Tokenizer tokenizer = of(fake, "vllm");
            assertThatThrownBy(() -> tokenizer.tokenize("a")).hasMessage("/tokenize gave no list of token ids");
            assertThatThrownBy(() -> tokenizer.detokenize(new int[1])).hasMessageContaining("HTTP 404");
        }
    }
}
