package dev.paceproof.checks.ask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ResolvedSettingsTest {
    private static final Secrets SECRETS = Secrets.ofProcess(List.of("serve", "--api-key", "hunter2hunter2"), Map.of());

    @Test
    void secretsAndArbitraryValuesAreLeftOut() {
        String page = """
                {"api_key": "abc123xyz", "note": "key hunter2hunter2\\u001b[0m", "port": 1, "nccl_port": 2, "random_seed": 3,
                 "params": {"seed": 4, "top_k": 40}, "transport": "tcp"}""";

        assertThat(ResolvedSettings.flattened(Json.MAPPER.readTree(page), SECRETS))
                .isEqualTo(Map.of(
                        "api_key",
                        Secrets.MASK,
                        "note",
                        "key " + Secrets.MASK + " [0m",
                        "params.top_k",
                        "40",
                        "transport",
                        "tcp"));
    }

    @Test
    void aHugePageIsBoundedAndLongValuesStillDiffer() {
        ObjectNode page = Json.MAPPER.createObjectNode();
        IntStream.range(0, 2 * ResolvedSettings.MOST_SETTINGS).forEach(i -> page.put("s" + i, "a ".repeat(100) + i));

        assertThat(ResolvedSettings.flattened(page, SECRETS).values())
                .hasSize(ResolvedSettings.MOST_SETTINGS)
                .doesNotHaveDuplicates()
                .allMatch(value -> value.length() < 100);
    }
}
