package dev.paceproof.load.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.load.http.FakeServer;
import dev.paceproof.load.http.Loop;
import dev.paceproof.load.http.ResponseListener;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The client's own failure is thrown, and only the server's is recorded. */
class BlameTest {
    private static String answer(int chars) {
        return "data: {\"choices\":[{\"delta\":{\"content\":\"" + "a".repeat(chars)
                + "\"},\"finish_reason\":\"length\"}]}\n\ndata: [DONE]\n\n";
    }

    private record Failing(Runnable onSent, Runnable onBody) implements ResponseListener {
        @Override
        public void onSent(long nowNs) {
            onSent.run();
        }

        @Override
        public void onStatus(int status) {}

        @Override
        public void onBody(byte[] bytes, int from, int to, long nowNs) {
            onBody.run();
        }

        @Override
        public boolean satisfied() {
            return false;
        }
    }

    private static void exchange(Server client, ResponseListener listener) throws IOException, InterruptedException {
        client.exchange(client.postHead("/").with(new byte[0]), listener, Duration.ofMinutes(1));
    }

    @Test
    void anErrorOnTheLoopIsNeitherABrokenConnectionNorATimeout() throws Exception {
        OutOfMemoryError error = new OutOfMemoryError("planted");
        Runnable fail = () -> {
            throw error;
        };
        try (FakeServer server = new FakeServer(call -> call.reply(200, "{}"));
                Server client = server.client()) {
            for (Failing listener : List.of(new Failing(fail, () -> {}), new Failing(() -> {}, fail))) {
                assertThatThrownBy(() -> exchange(client, listener))
                        .isInstanceOf(IllegalStateException.class)
                        .cause()
                        .isSameAs(error);
            }

            assertThat(client.get("/", Duration.ofMinutes(1)).ok())
                    .as("the next request is not affected")
                    .isTrue();
        }
    }

    @Test
    void aFailureOnItsLoopEndsAPhaseWithNothingRecorded() throws Exception {
        try (FakeServer server = new FakeServer(_ -> Loop.forLoad(0).execute(() -> {
                    throw new ArithmeticException("planted");
                }));
                Server client = server.client()) {
            Runs runs = Runs.of(client);

            assertThatThrownBy(() -> runs.run(4, 2)).hasRootCauseMessage("planted");
            assertThat(runs.records).isEmpty();
            assertThat(server.fallsIdle()).isTrue();
        }
    }

    @Test
    void answersThatWouldFillTheHeapOnlyTogetherAreTheServersFailure() throws Exception {
        String large = answer(6 << 20);
        try (FakeServer server = new FakeServer(call -> call.stream(large));
                Server client = server.client()) {
            Runs runs = Runs.of(client);
            runs.stopAtFirstFailure = true;

            List<RequestRecord> records = runs.run(1000, 1);

            assertThat(records.getFirst().completed()).isTrue();
            assertThat(records.size()).isLessThan(30);
            assertThat(records.getLast().error()).isEqualTo("the answers together ran far past their length limits");
        }
    }

    @Test
    void longAnswersThatWereAskedForPassHoweverManyAreKept() throws Exception {
        String large = answer(2 << 20);
        try (FakeServer server = new FakeServer(call -> call.stream(large));
                Server client = server.client()) {
            Runs runs = Runs.of(client).maxTokens(100_000);
            runs.stopAtFirstFailure = true;
            List<Boolean> completed = new ArrayList<>();
            runs.sink = record -> completed.add(record.completed());

            runs.run(80, 2);

            assertThat(completed).hasSize(80).containsOnly(true);
        }
    }
}
