package dev.paceproof.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.simulator.serving.Pace;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

@Timeout(60)
class SpeedTest {
    @Test
    void noTokenComesEarly() throws Exception {
        try (var client = Client.paced("--ttft-ms 100 --prefill-us-per-token 10000 --token-ms 20 --speedup 2")) {
            long start = System.nanoTime();
            client.stream("'max_tokens':11");
            assertThat((System.nanoTime() - start) / 1e6).isGreaterThanOrEqualTo((100 + 12 * 10 + 10 * 20) / 2.0);
            assertThat(client.metric("vllm:time_to_first_token_seconds_sum")).isGreaterThanOrEqualTo(0.11);
            assertThat(client.metric("vllm:inter_token_latency_seconds_count")).isEqualTo(10);
            assertThat(client.metric("vllm:iteration_tokens_total_count")).isEqualTo(11);
            assertThat(client.metric("vllm:iteration_tokens_total_sum")).isEqualTo(12 + 11);
        }
    }

    @Test
    void speedupDividesEveryTime() {
        assertThat(launch("--prefill-us-per-token", "8", "--speedup", "4")
                        .settings()
                        .pace())
                .isEqualTo(new Pace(5e6, 2e3, 0.5e6, 1, 0, 0));
    }

    @Test
    void requestsBeyondTheSlotsWaitForOne() throws Exception {
        try (var client = Client.instant("--slots 1 --fault hang --fault-min-tokens 10");
                Stream<String> hung = client.openStream("'max_tokens':10")) {
            assertThat(hung.findFirst()).isPresent();
            var waiting = client.chatLater("'max_tokens':1");
            while (client.metric("vllm:num_requests_waiting") == 0) {
                assertThat(waiting).isNotDone();
            }
            assertThat(client.metric("vllm:num_requests_running")).isEqualTo(1);
        }
    }

    @Test
    void aClientThatLeavesFreesItsSlot() throws Exception {
        try (var client = Client.paced("--slots 1")) {
            client.openStream("'max_tokens':200000,'ignore_eos':true").close();
            assertThat(client.answer("'max_tokens':1")).isNotBlank();
        }
    }

    @Test
    void holdsHundredsOfStreams() {
        try (var client = Client.paced("--ttft-ms 500")) {
            var replies = Stream.generate(() -> client.chatLater("'max_tokens':8,'stream':true"))
                    .limit(300)
                    .toList();
            assertThat(replies)
                    .map(CompletableFuture::join)
                    .map(HttpResponse::body)
                    .allMatch(body -> body.endsWith("[DONE]\n\n"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --prefix-cache                     | 'n':1                | 32
            --dialect vllm                     | 'n':1                | 0
            --prefix-cache                     | 'cache_salt':'other' | 0
            --prefix-cache --dialect llama.cpp | 'n':1                | 32
            --prefix-cache --dialect llama.cpp | 'cache_prompt':false | 0
            """)
    void cachesARepeatedPrefix(String flags, String field, int cached) throws Exception {
        try (var client = Client.instant(flags)) {
            String body = "{'max_tokens':1,'prompt':'" + " word".repeat(40);
            String pointer = "/usage/prompt_tokens_details/cached_tokens";
            assertThat(client.post("/v1/completions", body + " one'}")
                            .at(pointer)
                            .asInt())
                    .isZero();
            assertThat(client.post("/v1/completions", body + " two'," + field + "}")
                            .at(pointer)
                            .asInt())
                    .isEqualTo(cached);
        }
    }

    @Test
    void launchNoiseHasThePlantedSpread() {
        double[] logs = factors("--launch-noise", "2 %").map(Math::log).toArray();
        assertThat(Math.sqrt(Arrays.stream(logs).map(x -> x * x).sum() / logs.length))
                .isCloseTo(0.02, within(0.003));
        assertThat(factors("--launch-noise", "0.02").map(Math::log).toArray()).isEqualTo(logs);
    }

    @Test
    void slowLaunchesMakeTwoSpeeds() {
        List<Double> factors = factors("--slow-launches", "30%:2.3").boxed().toList();
        assertThat(factors).containsOnly(1.0, 2.3);
        assertThat(Collections.frequency(factors, 2.3)).isBetween(45, 75);
    }

    private static DoubleStream factors(String flag, String value) {
        return IntStream.range(0, 200)
                .mapToDouble(seed -> launch(flag, value, "--seed=" + seed).timeFactor());
    }

    private static Launch launch(String... flags) {
        return CommandLine.populateCommand(new SimulateCommand(), flags).launch();
    }
}
