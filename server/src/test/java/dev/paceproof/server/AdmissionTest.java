package dev.paceproof.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Ss58;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private static final byte[] PATCH = "the patch".getBytes(UTF_8);

    @TempDir
    Path folder;

    private TestServer server;
    private CampaignView campaign;

    @BeforeEach
    void open() throws Exception {
        server = new TestServer(folder);
        server.admission = "The hash of your payment.";
        campaign = server.open(CampaignRules.Reveal.NEVER);
        Files.writeString(folder.resolve("admission"), """
                case $PACEPROOF_PROOF in
                  paid* | PAID*) echo '{"answer": "accept", "identity": "'$PACEPROOF_ADDRESS'", "order": 9289208, "proof_id": "1"}' ;;
                  pending) echo '{"answer": "later"}' ;;
                  odd) echo '{"answer": "accept", "identity": "x"}' ;;
                  crash) echo /secret/path >&2; exit 1 ;;
                  *) echo '{"answer": "reject", "reason": "No such payment."}' ;;
                esac
                """);
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    private Commitment commitment() {
        return Commitment.sign(
                SigningKey.generate(), campaign.id(), campaign.manifestHash(), Commitment.hashOf(PATCH), "");
    }

    @Test
    void anAcceptedProofGoesOnTheFirstEventAndCountsOnceHoweverItIsSpelt() throws Exception {
        Commitment first = commitment();
        String address = Ss58.address(first.publicKey());
        SubmissionView placed = server.anyone.commit(first.withKey(address), "paid");
        assertThat(placed.commitment()).isEqualTo(first);
        assertThat(placed.events().getFirst().detail().toString())
                .contains("\"identity\":\"" + address, "\"order\":9289208")
                .doesNotContain("paid");
        assertThat(server.anyone.commit(first, "paid").receipt()).isEqualTo(placed.receipt());
        for (String again : List.of("paid", "PAID")) {
            assertThatThrownBy(() -> server.anyone.commit(commitment(), again))
                    .hasMessageContaining("counts only once");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', The hash of your payment",
        "$(touch hacked), No such payment",
        "pending, cannot be confirmed yet",
        "odd, does not answer",
        "crash, does not answer"
    })
    void nothingElseGetsAPlace(String proof, String why) throws Exception {
        assertThatThrownBy(() -> server.anyone.commit(commitment(), proof))
                .hasMessageContaining(why)
                .hasMessageNotContaining("/secret");
        assertThat(server.anyone.submissions(campaign.id(), TestServer.ALL).total())
                .isZero();
    }
}
