package dev.paceproof.dialects.spi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReplyTest {
    @Test
    void aReplyOfTooManyValuesIsReadOnlyAsAScore() {
        Reply huge = new Reply(200, "[" + "0,".repeat(4_000_000) + "0]");

        assertThat(huge.json().isMissingNode()).isTrue();
        assertThat(huge.jsonOfAnySize().size()).isEqualTo(4_000_001);
    }

    @Test
    void theTokensOfTheLongestPromptsAreRead() {
        assertThat(new Reply(200, "[" + "12345,".repeat(1_000_000) + "0]")
                        .json()
                        .size())
                .isEqualTo(1_000_001);
    }
}
