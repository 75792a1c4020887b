package dev.paceproof.fleet.temporal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import io.temporal.api.common.v1.Payload;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which worker gets which order, when the hosts of a fleet run different releases. */
class QueuesTest {
    private static final String FIRST_RELEASES_ORDER =
            "{\"kind\":\"ROUND\",\"hardware\":\"h100\",\"title\":\"t\",\"parcel\":\"p\",\"lostAfterMs\":1000}";
    private static final DataConverter CONVERTER = DefaultDataConverter.STANDARD_INSTANCE;
    private static final WorkerName WORKER = new WorkerName("w", "h100", List.of(Role.values()));

    private static Order round(int judgeVersion) {
        return new Order(Order.Kind.ROUND, "h100", "t", "p", 1000, judgeVersion);
    }

    @Test
    void anOrderOfJudgeOneIsWrittenReadAndQueuedAsTheFirstReleaseDid() {
        Payload written = CONVERTER.toPayload(round(1)).orElseThrow();
        assertThat(written.getData().toStringUtf8()).isEqualTo(FIRST_RELEASES_ORDER);

        Order queued = CONVERTER.fromPayload(
                written.toBuilder()
                        .setData(ByteString.copyFromUtf8(FIRST_RELEASES_ORDER))
                        .build(),
                Order.class,
                Order.class);
        assertThat(queued).isEqualTo(round(1));
        assertThat(Queues.of(queued)).isEqualTo("paceproof-trials-h100");
    }

    @Test
    void onlyAWorkerThatHasATrialsJudgeIsOfferedIt() {
        RuleSet first = RuleSets.JUDGE_1;
        RuleSets older = new RuleSets(List.of(first));
        RuleSets newer = new RuleSets(
                List.of(first, new RuleSet(2, first.stopping(), first.timing(), first.gates(), first.procedures())));
        Order later = CONVERTER.fromPayload(CONVERTER.toPayload(round(2)).orElseThrow(), Order.class, Order.class);

        assertThat(Queues.servedBy(WORKER, older)).containsExactly("paceproof-builds-h100", Queues.of(round(1)));
        assertThat(Queues.servedBy(WORKER, newer))
                .containsExactly("paceproof-builds-h100", Queues.of(round(1)), Queues.of(later));
    }

    @Test
    void aWorkersIdentityIsReadBackAndAnotherClientsIsNot() {
        assertThat(WorkerName.parse(WORKER.identity())).contains(WORKER);
        assertThat(WorkerName.parse("1234@some-host")).isEmpty();
    }
}
