package dev.paceproof.load.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.RequestRecord.CountSource;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.load.http.FakeServer;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.stream.Events;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class LoadRunnerTest {
    private static FakeServer answeringAfter(long ms) throws IOException {
        return new FakeServer(call -> {
            Thread.sleep(ms);
            call.stream(Events.answer(2));
        });
    }

    private static long mostInFlight(List<RequestRecord> records) {
        return records.stream()
                .mapToLong(one -> records.stream()
                        .filter(other -> other.sentUs() <= one.sentUs() && one.sentUs() < other.endedUs())
                        .count())
                .max()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void fillsItsSlotsAndNoMoreAndRecordsEachRequestOnce(int lanes) throws Exception {
        CountDownLatch allSix = new CountDownLatch(6);
        try (FakeServer fake = new FakeServer(call -> {
            allSix.countDown();
            allSix.await();
            call.stream(Events.answer(2));
        })) {
            Runs runs = Runs.of(fake.client());
            runs.lanes = lanes;
            Thread caller = Thread.currentThread();
            runs.sink = runs.sink.andThen(
                    request -> assertThat(Thread.currentThread()).isSameAs(caller));
            List<RequestRecord> records = runs.run(300, 6);
            assertThat(records).allMatch(RequestRecord::completed);
            assertThat(records.stream().mapToLong(RequestRecord::index).sorted().toArray())
                    .isEqualTo(LongStream.range(0, 300).toArray());
            assertThat(mostInFlight(records)).isEqualTo(6);
            assertThat(runs.phase.durationUs())
                    .isEqualTo(records.stream()
                            .mapToLong(RequestRecord::endedUs)
                            .max()
                            .orElseThrow());
            assertThat(fake.accepted.get()).isLessThan(20);
            assertThat(fake.fallsIdle()).isTrue();
        }
    }

    @Test
    void waitingForASlotCountsFromTheScheduleAndIsNotTheClientsLag() throws Exception {
        try (FakeServer fake = answeringAfter(50)) {
            Runs runs = Runs.of(fake.client());
            List<RequestRecord> records =
                    runs.run(new ScriptedPlan(1, i -> i < 8 ? runs.request(i, i * 10_000) : null));
            for (int i = 1; i < 8; i++) {
                RequestRecord request = records.get(i);
                assertThat(request.scheduledUs()).isEqualTo(i * 10_000L);
                assertThat(request.readyUs()).isBetween(records.get(i - 1).endedUs(), request.sentUs());
            }
            assertThat(Measures.of(records.stream())
                            .get(Metric.E2E_FROM_SCHEDULE_MS)
                            .summary()
                            .mean())
                    .isGreaterThan(190);
        }
    }

    @Test
    void withNoLimitArrivalsLeaveOnTimeThoughNothingHasBeenAnswered() throws Exception {
        CountDownLatch all = new CountDownLatch(20);
        try (FakeServer fake = new FakeServer(call -> {
            all.countDown();
            all.await();
            call.stream(Events.answer(1));
        })) {
            Runs runs = Runs.of(fake.client());
            assertThat(runs.run(new ScriptedPlan(Integer.MAX_VALUE, i -> i < 20 ? runs.request(i, i * 5000) : null)))
                    .hasSize(20)
                    .allMatch(request -> request.completed() && request.readyUs() == request.index() * 5000)
                    .allMatch(request -> request.sentUs() >= request.scheduledUs());
        }
    }

    @Test
    @WallClock
    void slotsGrowWithTimeAndAnEndlessPlanEndsAtItsLastDeparture() throws Exception {
        try (FakeServer fake = answeringAfter(20)) {
            Runs runs = Runs.of(fake.client());
            ScriptedPlan plan = new ScriptedPlan(3, i -> runs.request(i, null));
            plan.slotsAtUs = elapsedUs -> elapsedUs < 100_000 ? 1 : 3;
            plan.lastDepartureUs = 900_000;
            List<RequestRecord> records = runs.run(plan);
            assertThat(mostInFlight(records.stream()
                            .filter(request -> request.sentUs() < 100_000)
                            .toList()))
                    .isEqualTo(1);
            assertThat(mostInFlight(records)).isEqualTo(3);
            assertThat(records).allMatch(request -> request.readyUs() <= 900_000);
            assertThat(plan.made.get()).isLessThan(3000);
        }
    }

    @Test
    void aConversationKeepsItsSlotAndHearsTheAnswer() throws Exception {
        try (FakeServer fake = answeringAfter(0)) {
            Runs runs = Runs.of(fake.client());
            PlannedRequest first = new PlannedRequest(
                    0,
                    "t",
                    Prompt.of("a"),
                    2,
                    null,
                    answer -> new PlannedRequest(1, "t", Prompt.of(answer), 2, null, null));
            assertThat(runs.run(new ListPlan(List.of(first, runs.request(2, null)), 1)))
                    .extracting(request -> request.prompt().text())
                    .containsExactly("a", " word word", "prompt 2");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ": ping\n\n", "x", "data: {\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n"})
    void anAnswerWithNoEndFailsAtTheDeadlineAndTheRunGoesOn(String forever) throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            call.write("HTTP/1.1 200 OK\r\n\r\n");
            while (!call.socket().isClosed()) {
                call.write(forever);
                Thread.sleep(5);
            }
        })) {
            Runs runs = Runs.of(fake.client());
            runs.timeout = Duration.ofMillis(100);
            assertThat(runs.run(2, 1))
                    .extracting(RequestRecord::error)
                    .hasSize(2)
                    .containsOnly("timed out after 0.1 s");
        }
    }

    @Test
    void theFirstFailureCanEndThePhaseAndShowsNoKey() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            if (call.body().contains("prompt 1")) {
                call.reply(401, "{\"error\":\"bad key " + call.headers().get("Authorization") + "\"}");
            }
        })) {
            Runs runs = Runs.of(Server.at(
                    URI.create("http://127.0.0.1:" + fake.port()),
                    new TreeMap<>(Map.of("Authorization", "Bearer sk-secret"))));
            runs.stopAtFirstFailure = true;
            assertThat(runs.run(50, 2))
                    .extracting(RequestRecord::error)
                    .containsExactly("HTTP 401: bad key Bearer ***");
            assertThat(fake.fallsIdle()).isTrue();
            assertThat(fake.calls).hasSize(2);
        }
    }

    @Test
    void anInterruptDropsWhatIsInFlight() throws Exception {
        Thread caller = Thread.currentThread();
        try (FakeServer fake = new FakeServer(call -> caller.interrupt())) {
            Runs runs = Runs.of(fake.client());
            assertThatThrownBy(() -> runs.run(5, 1)).isInstanceOf(InterruptedException.class);
            assertThat(runs.records).isEmpty();
            assertThat(fake.fallsIdle()).isTrue();
        }
    }

    @Test
    void whatThePlanATurnOrTheSinkThrowsComesOut() throws Exception {
        InputException bad = new InputException("row 3");
        try (FakeServer fake = answeringAfter(0)) {
            Runs runs = Runs.of(fake.client());
            for (int badRow : new int[] {0, 2100}) {
                assertThatThrownBy(() -> runs.run(new ScriptedPlan(
                                2,
                                i -> Optional.of(runs.request(i, null))
                                        .filter(request -> i < badRow)
                                        .orElseThrow(() -> bad))))
                        .isSameAs(bad);
            }
            PlannedRequest talk = new PlannedRequest(0, "t", Prompt.of("a"), 2, null, answer -> {
                throw bad;
            });
            assertThatThrownBy(() -> runs.run(new ListPlan(List.of(talk), 1))).isSameAs(bad);
            runs.sink = request -> {
                throw bad;
            };
            assertThatThrownBy(() -> runs.run(9, 2)).isSameAs(bad);
            assertThat(fake.fallsIdle()).isTrue();
        }
    }

    @Test
    void anEmptyPlanEndsAtOnce() throws Exception {
        try (FakeServer fake = answeringAfter(0)) {
            assertThat(Runs.of(fake.client()).run(0, 1)).isEmpty();
        }
    }

    @Test
    void withNoUsageTheWholeTextIsTokenizedOnceWithNoStartToken() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            if (call.path().equals("/tokenize")) {
                call.reply(200, "{\"tokens\":[1,2,3,4,5,6]}");
            } else {
                call.stream(Events.content("ab cd").repeat(3) + Events.finish("stop"));
            }
        })) {
            Runs runs = Runs.of(fake.client());
            runs.tokenizer = true;
            RequestRecord request = runs.run(1, 1).getFirst();
            assertThat(request.countSource()).isEqualTo(CountSource.TOKENIZER);
            assertThat(request.chunks().tokens()).containsExactly(2, 2, 2);
            assertThat(fake.calls).hasSize(2);
            assertThat(fake.calls.getLast().body()).contains("ab cdab cdab cd", "\"add_special_tokens\":false");
        }
    }

    static List<EngineDialect> dialects() {
        return Dialects.ALL;
    }

    @ParameterizedTest
    @MethodSource("dialects")
    void scrapesTheServersCountersAroundThePhase(EngineDialect dialect) throws Exception {
        AtomicInteger served = new AtomicInteger(100);
        try (FakeServer fake = new FakeServer(call -> {
            if (call.path().equals(dialect.metricsPath())) {
                call.reply(200, "requests_total " + served + "\n");
            } else {
                served.incrementAndGet();
                call.stream(Events.answer(1));
            }
        })) {
            Runs runs = Runs.of(fake.client());
            runs.dialect = dialect;
            runs.scrapeMetrics = true;
            runs.run(7, 2);
            assertThat(runs.phase.serverCounters()).isEqualTo(Map.of("requests_total", 7.0));
        }
    }
}
