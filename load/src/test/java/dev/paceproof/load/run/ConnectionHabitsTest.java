package dev.paceproof.load.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.load.http.FakeServer;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.stream.Events;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that treat connections in ways that a client must neither fail on nor paper over. */
@Timeout(60)
class ConnectionHabitsTest {
    private static void assertEachServedOnce(FakeServer fake, int requests, int slots) throws InterruptedException {
        assertThat(Runs.of(fake.client()).run(requests, slots))
                .extracting(RequestRecord::error)
                .hasSize(requests)
                .containsOnlyNulls();
        assertThat(fake.calls).hasSize(requests);
    }

    @ParameterizedTest
    @CsvSource({"1,0", "1,15", "3,0", "3,15"})
    void hangingUpUnannouncedFailsNoRequest(int afterAnswers, int delayMs) throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            call.stream(Events.answer(1));
            if (call.turn() == afterAnswers) {
                Thread.sleep(delayMs);
                call.socket().close();
            }
        })) {
            assertEachServedOnce(fake, 40, 3);
        }
    }

    @Test
    void aRequestThatWasReadAndDroppedFailsAndIsNotSentAgain() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            if (call.body().contains("prompt 2")) {
                call.socket().close();
            } else {
                call.stream(Events.answer(1));
            }
        })) {
            assertThat(Runs.of(fake.client()).run(4, 1))
                    .extracting(RequestRecord::error)
                    .containsExactly(null, null, "the connection closed with no response", null);
            assertThat(fake.calls).hasSize(4);
        }
    }

    @Test
    void aServerThatDiesInMidAnswerIsNotAskedAgain() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            call.write(FakeServer.STREAM_HEAD + FakeServer.chunk(Events.content("a")));
            call.socket().close();
        })) {
            assertThat(Runs.of(fake.client()).run(2, 1))
                    .extracting(RequestRecord::error)
                    .containsOnly("the connection closed in the middle of the response");
            assertThat(fake.calls).hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource({"false,false", "true,false", "false,true"})
    void aBacklogOfFiveServesSixteenAtATime(boolean threaded, boolean keepAlive) throws Exception {
        try (FakeServer fake =
                new FakeServer(new ServerSocket(0, 5, InetAddress.getLoopbackAddress()), threaded, call -> {
                    if (keepAlive) {
                        call.stream(Events.answer(2));
                    } else {
                        call.write("HTTP/1.0 200 OK\r\n\r\n" + Events.answer(2).replace(Events.DONE, ""));
                        call.socket().close();
                    }
                })) {
            assertEachServedOnce(fake, 48, 16);
        }
    }

    @Test
    void aBodyThatNeverEndsAfterTheMarkerHoldsNothingUp() throws Exception {
        try (FakeServer fake =
                new FakeServer(call -> call.write(FakeServer.STREAM_HEAD + FakeServer.chunk(Events.answer(1))))) {
            assertEachServedOnce(fake, 4, 1);
        }
    }

    @Test
    void aServerThatHasGoneFailsEveryRequestAlike() throws Exception {
        try (java.net.Socket reserved = new java.net.Socket()) {
            reserved.bind(new java.net.InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Server server = Server.at(URI.create("http://127.0.0.1:" + reserved.getLocalPort()), new TreeMap<>());
            assertThat(Runs.of(server).run(200, 4))
                    .extracting(RequestRecord::error)
                    .hasSize(200)
                    .containsOnly("cannot connect to 127.0.0.1: Connection refused");
        }
    }
}
