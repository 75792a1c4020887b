package dev.paceproof.server;

import static dev.paceproof.server.TestServer.HOSTILE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.CampaignRules.Reveal;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagesTest {
    @TempDir
    Path folder;

    private TestServer server;

    @BeforeEach
    void start() throws IOException {
        server = new TestServer(folder);
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void textFromOthersStaysTextOnEveryPage() throws Exception {
        CampaignView campaign = server.open(Reveal.NEVER);
        String rejected = server.submit(campaign, SigningKey.generate());
        server.append(rejected, Stage.REJECTED, new Details.Ended(Reason.PATH_DENIED, HOSTILE, null));
        String leader = server.submit(campaign, SigningKey.generate());
        server.score(leader, 0.2);
        String round = server.startRound(leader).id();
        server.installation.storage().database().change(tables -> {
            tables.rounds().end(round, RoundState.VOID, HOSTILE + " " + leader, null, null);
            tables.campaigns().setLeader(campaign.id(), leader, round, HOSTILE);
        });

        for (String path : List.of(
                "/",
                "/campaigns/" + campaign.id(),
                "/submissions/" + rejected,
                "/submissions/" + leader,
                "/rounds/" + round,
                "/fleet",
                "/runs",
                "/runs/run")) {
            TestServer.Answer page = server.get(path);
            assertThat(page.status()).as(path).isEqualTo(200);
            assertThat(page.body()).as(path).contains("&lt;img src=x").doesNotContain("<img", "onerror=\"");
            assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .contains("default-src 'none'", "script-src 'self';");
        }
    }

    @Test
    void aPageThatCannotBeShownSaysWhyWithoutRunningTheRequestsText() throws Exception {
        for (String path : List.of(
                "/campaigns/x", "/submissions/x", "/rounds/x", "/rounds/x/entries/y", "/runs/x", "/%3Cimg%3E")) {
            assertThat(server.get(path).status()).as(path).isEqualTo(404);
            assertThat(server.get(path).body()).contains("There is no such").doesNotContain("<img");
        }
        TestServer.Answer page = server.get("/?campaigns=%3Cimg%3E");
        assertThat(page.status()).isEqualTo(400);
        assertThat(page.body()).doesNotContain("<img");
    }

    @Test
    void aRevealedPatchIsNeverServedAsAPage() throws Exception {
        String id = server.submit(server.open(Reveal.AFTER_SCORING), SigningKey.generate());
        server.score(id, 0.1);

        assertThat(server.get("/submissions/" + id).body()).contains("/api/submissions/" + id + "/patch");
        HttpHeaders headers = server.get("/api/submissions/" + id + "/patch").headers();
        assertThat(headers.firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
        assertThat(headers.firstValue("X-Content-Type-Options")).contains("nosniff");
    }
}
