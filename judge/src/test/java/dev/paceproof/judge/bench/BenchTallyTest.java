package dev.paceproof.judge.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.bench.Contact;
import dev.paceproof.evidence.bench.Goals;
import dev.paceproof.evidence.bench.Round;
import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.RequestRecord.CountSource;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.stats.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchTallyTest {
    private static final ClientHealth CALM = new ClientHealth(0.1, 0.1, 1.0, false);
    private static final Contact CONTACT =
            new Contact(new Capabilities("vllm", "1", "m", null, true, true, true, false), null);
    private static final RunHeader HEADER = new RunHeader(
            1, "bench", 1, "id", "bench", Instant.EPOCH, "0", 7, new Host("h", "os", "cpu", 1, 1, List.of()), 1);

    @TempDir
    Path folder;

    private static BenchSpec spec() {
        return spec(null, 1, 100);
    }

    private static BenchSpec spec(Goals goals, int rounds, int... inputTokens) {
        List<Prompts.Tier> tiers = IntStream.of(inputTokens)
                .mapToObj(length -> new Prompts.Tier(length, 1))
                .toList();
        Workload workload = new Workload(
                null,
                new Prompts(tiers, 64, false, 0, 0, 1, 1, null, null),
                Traffic.closed(16, 1),
                new RequestOptions(
                        RequestOptions.Api.CHAT, null, true, 0.0, null, null, true, new TreeMap<>(), new TreeMap<>()),
                null,
                600_000);
        return new BenchSpec("bench", "http://127.0.0.1:1", workload, goals, rounds, null);
    }

    private static BenchSpec withCeiling(String name, double ms) {
        Function<String, Double> on = metric -> metric.equals(name) ? ms : null;
        return spec(new Goals(on.apply("ttft"), on.apply("tpot"), on.apply("itl"), on.apply("e2e"), 0.99), 1, 100);
    }

    /** An honest answer of 20 tokens in chunks of 5, at 100, 200, 300 and 400 ms, until a test changes it. */
    private static final class Answer {
        String tier = "100";
        long scheduledMs;
        long sentMs;
        String error;
        int input = 100;
        int asked = 20;
        Integer cached = 0;
        CountSource source = CountSource.USAGE;
        int[] ids;

        RequestRecord record() {
            Chunks chunks = new Chunks(
                    new long[] {100_000, 200_000, 300_000, 400_000},
                    new int[] {5, 5, 5, 5},
                    new int[] {9, 9, 9, 9},
                    "cccc");
            long sentUs = sentMs * 1000;
            return new RequestRecord(
                    0,
                    tier,
                    Prompt.of("p"),
                    asked,
                    scheduledMs * 1000,
                    sentUs,
                    sentUs,
                    sentUs + 500_000,
                    error,
                    "length",
                    "t",
                    "",
                    "",
                    input,
                    20,
                    cached,
                    source,
                    ids,
                    chunks,
                    null);
        }
    }

    private static RequestRecord answer(Consumer<Answer> change) {
        Answer answer = new Answer();
        change.accept(answer);
        return answer.record();
    }

    private static RequestRecord sentAt(long ms) {
        return answer(answer -> answer.sentMs = answer.scheduledMs = ms);
    }

    private static Round round(
            int requests, long durationMs, ClientHealth client, Map<String, Double> counters, Round.Recount recount) {
        PhaseRecord phase = new PhaseRecord(durationMs * 1000, client, new TreeMap<>(counters));
        return new Round(0, null, Traffic.closed(requests, 1), requests, phase, recount, List.of());
    }

    private static Figures figures(BenchSpec spec, Round round, RequestRecord... requests) {
        BenchTally tally = new BenchTally(spec, CONTACT, BenchTally.VERSION);
        Stream.of(requests).forEach(request -> tally.add(0, request));
        tally.end(round);
        return tally.findings(HEADER, "run").result().figures();
    }

    private static Figures figures(BenchSpec spec, long durationMs, RequestRecord... requests) {
        return figures(spec, round(requests.length, durationMs, CALM, Map.of(), null), requests);
    }

    private static List<String> warnings(Consumer<Answer> change) {
        return figures(spec(), 500, answer(change)).warnings();
    }

    @Test
    void aFailedRequestCountsInNoTotal() {
        Figures figures = figures(spec(), 2000, sentAt(0), answer(answer -> answer.error = "boom"));
        assertThat(figures.requests()).isEqualTo(new Figures.Requests(1, 1));
        assertThat(figures.outputTokensPerS()).isEqualTo(10);
        assertThat(figures.totalTokensPerS()).isEqualTo(60);
        assertThat(figures.peakOutputTokensPerS()).isEqualTo(20);
        assertThat(figures.errors()).containsExactly(new Figures.Failure("boom", 1));
        assertThat(figures.perRequest().values())
                .extracting(Summary::mean)
                .containsExactly(100.0, 20.0, 40.0, 50.0, 50.0, 240.0, 1000.0);
    }

    @Test
    void thePeakCountsTokensAndIsNeverBelowTheMean() {
        assertThat(figures(spec(), 9000, sentAt(0), sentAt(4700), sentAt(5200)).peakOutputTokensPerS())
                .isEqualTo(40);
        assertThat(figures(spec(), 500, sentAt(0)).peakOutputTokensPerS()).isEqualTo(40);
    }

    @Test
    void theTimelineOfALongRunKeepsEveryToken() {
        TokenTimeline timeline = new TokenTimeline();
        timeline.add(sentAt(0), 0);
        timeline.add(sentAt(100), 0);
        timeline.add(sentAt(3_000_000), 0);
        assertThat(timeline.peakPerS()).isCloseTo(40, within(2.0));
        TokenTimeline.Stretch whole = timeline.stretches(1).getFirst();
        assertThat(whole.tokensPerS() * whole.middleS() * 2).isCloseTo(60, within(1e-6));
    }

    @Test
    void goodputCountsTheWaitForASlotAndFailures() {
        Figures figures = figures(
                spec(new Goals(150.0, null, 20.0, null, 0.5), 1, 100),
                2000,
                sentAt(0),
                sentAt(500),
                answer(answer -> answer.sentMs = 51),
                answer(answer -> answer.error = "boom"));
        assertThat(figures.goodput()).isEqualTo(new Figures.Goodput(2, 0.5, 1, 20, true));
    }

    @ParameterizedTest
    @CsvSource({"ttft, 100", "tpot, 20", "itl, 20", "e2e, 500"})
    void eachCeilingIsKeptAtItsValueAndBrokenBelow(String name, int ms) {
        assertThat(figures(withCeiling(name, ms), 500, sentAt(0)).goodput().kept())
                .isTrue();
        assertThat(figures(withCeiling(name, ms - 1), 500, sentAt(0)).goodput().kept())
                .isFalse();
    }

    @Test
    void eachTierHasItsOwnFigures() {
        RequestRecord longer = answer(answer -> {
            answer.tier = "300";
            answer.input = 300;
        });
        Figures figures = figures(spec(null, 1, 100, 300), 1500, sentAt(0), longer, longer);
        assertThat(figures.tiers().get("300").tokens().input()).isEqualTo(600);
        assertThat(figures.tiers().get("100").requests().completed()).isEqualTo(1);
        assertThat(figures.warnings()).isEmpty();
    }

    @Test
    void eachDoubtHasItsWarningAndAnHonestAnswerHasNone() {
        assertThat(warnings(answer -> answer.ids = new int[20])).isEmpty();
        assertThat(warnings(answer -> answer.input = 58))
                .singleElement()
                .asString()
                .contains("100", "58");
        assertThat(warnings(answer -> answer.cached = 96))
                .singleElement()
                .asString()
                .contains("96 of 100", "cached");
        assertThat(warnings(answer -> answer.source = CountSource.CHUNKS))
                .singleElement()
                .asString()
                .contains("chunks");
        assertThat(warnings(answer -> answer.ids = new int[10]))
                .singleElement()
                .asString()
                .contains("20 tokens beside 10");
        assertThat(warnings(answer -> answer.asked = 32))
                .singleElement()
                .asString()
                .contains("12 tokens short");
        assertThat(warnings(answer -> answer.asked = 10))
                .singleElement()
                .asString()
                .contains("longer");
    }

    @Test
    void aRoundsOwnDoubtsAreWarnings() {
        assertThat(figures(spec(), round(1, 500, CALM, Map.of(), new Round.Recount(1, 20, 19)), sentAt(0))
                        .warnings())
                .isEmpty();
        Round doubtful = round(
                1,
                500,
                new ClientHealth(1.0, 9.0, 90.0, true),
                Map.of("vllm:generation_tokens_total", 80.0),
                new Round.Recount(1, 20, 10));
        assertThat(String.join("\n", figures(spec(), doubtful, sentAt(0)).warnings()))
                .contains("tokenizer counts 10", "saturated", "other clients");
    }

    @Test
    void endlessDifferentErrorsTakeBoundedRoom() {
        RequestRecord[] failures = IntStream.range(0, 500)
                .mapToObj(i -> answer(answer -> answer.error = "request " + i))
                .toArray(RequestRecord[]::new);
        Figures figures = figures(spec(), 500, failures);
        assertThat(figures.errors()).hasSize(21);
        assertThat(figures.errors().stream().mapToLong(Figures.Failure::count).sum())
                .isEqualTo(500);
        assertThat(figures.outputTokensPerS()).isNull();
    }

    @Test
    void theFilesGiveTheResultThatTheRunGave() throws IOException {
        BenchSpec spec = spec(null, 2, 100);
        BenchEvidence evidence = new BenchEvidence(RunFolder.create(folder, HEADER, spec));
        evidence.write(CONTACT);
        BenchTally tally = new BenchTally(spec, CONTACT, BenchTally.VERSION);
        try (RequestLog log = evidence.openRequests()) {
            for (int number = 0; number < 2; number++) {
                log.accept(sentAt(0));
                tally.add(0, sentAt(0));
                Round round = round(1, 500 + 500 * number, CALM, Map.of(), null);
                evidence.write(number, round);
                tally.end(round);
            }
        }
        BenchResult result = tally.findings(HEADER, evidence.runDir()).result();
        evidence.finish(result);
        assertThat(result.figures().roundOutputTokensPerS().mean()).isEqualTo(30);
        assertThat(BenchTally.recompute(evidence).result())
                .isEqualTo(result)
                .isEqualTo(evidence.folder().read(RunFolder.RESULT, BenchResult.class));
    }
}
