package dev.paceproof.checks.canary;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CanaryTest {
    @Test
    void gradesJson() {
        assertThat(List.of("{\"sum\": 42}", "```json\n{\"sum\":42}\n```\n")).allMatch(Canary.JSON_CANARY::right);
        assertThat(List.of(
                        "",
                        "42",
                        "{\"sum\": 17 + 25}",
                        "{\"sum\": 41}",
                        "{\"sum\": 42, \"x\": 1}",
                        "{\"sum\": 42} and"))
                .noneMatch(Canary.JSON_CANARY::right);
    }

    @Test
    void gradesTheOrderOfAList() {
        assertThat(Canary.LIST_CANARY.right("Monday, Tuesday, Wednesday, Thursday, Friday."))
                .isTrue();
        assertThat(List.of("", "Monday, Wednesday, Tuesday, Thursday, Friday", "Monday, Tuesday"))
                .noneMatch(Canary.LIST_CANARY::right);
    }
}
