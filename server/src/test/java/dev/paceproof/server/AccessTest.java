package dev.paceproof.server;

import static dev.paceproof.server.TestServer.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.RunView;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules.Reveal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Who may see and do what, and how often. */
class AccessTest {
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

    private static final String[] BY_PROXY = {"X-Forwarded-For", "192.0.2.1"};

    @Test
    void everyWriteButASubmittersAndEveryJobNeedsTheToken() throws Exception {
        String campaign = server.open(Reveal.NEVER).id();
        List<String> guarded = new ArrayList<>();
        for (Map.Entry<String, JsonNode> path : Json.MAPPER
                .readTree(server.get("/openapi.json").body())
                .path("paths")
                .properties()) {
            for (String method : path.getValue().propertyNames()) {
                String route = method.toUpperCase(Locale.ROOT) + " " + path.getKey();
                boolean needsToken =
                        route.matches(".*/(jobs.*|keys)") || !route.matches("GET .*|.*/(submissions|patch)");
                assertThat(path.getValue().path(method).has("security"))
                        .as(route)
                        .isEqualTo(needsToken);
                if (needsToken) {
                    guarded.add(route.replace("{id}", campaign)
                            .replace("{key}", SigningKey.generate().publicKey()));
                }
            }
        }
        assertThat(guarded).hasSizeGreaterThanOrEqualTo(13);
        for (String route : guarded) {
            String[] words = route.split(" ", 2);
            assertThat(server.ask(words[0], words[1], "").code()).as(route).isEqualTo("401 token_needed");
            assertThat(server.ask(words[0], words[1], "", "Authorization", server.token()[1] + "0")
                            .status())
                    .as(route)
                    .isEqualTo(401);
        }
        assertThat(server.anyone.campaign(campaign).state()).isEqualTo(CampaignState.OPEN);
        assertThat(server.fleet.sent).isEmpty();
    }

    @Test
    void aPatchAndItsLogAreForItsOwnerAndTheOperator() throws Exception {
        SigningKey owner = SigningKey.generate();
        String id = server.submit(server.open(Reveal.NEVER), owner);
        server.score(id, 0.1);

        assertThat(server.anyone.patch(id, owner, server.now.minusSeconds(300)))
                .asString(UTF_8)
                .isEqualTo("the patch");
        assertThat(server.operator.log(id, null, server.now)).asString(UTF_8).contains("the log");
        assertThat(server.get("/api/submissions/" + id + "/log").code()).isEqualTo("403 private");
        assertThatThrownBy(() -> server.anyone.patch(id, SigningKey.generate(), server.now))
                .hasMessageContaining("private");
        assertThatThrownBy(() -> server.anyone.patch(id, owner, server.now.minusSeconds(301)))
                .hasMessageContaining("private");
        assertThatThrownBy(() -> server.anyone.upload(id, new byte[1], SigningKey.generate()))
                .hasMessageContaining("not signed");
    }

    @ParameterizedTest
    @CsvSource({"NEVER, 403, 403", "AFTER_SCORING, 200, 200", "AFTER_CLOSE, 403, 200"})
    void onlyAScoredPatchIsRevealedAndOnlyWhenTheCampaignSays(Reveal reveal, int onceScored, int onceClosed)
            throws Exception {
        CampaignView campaign = server.open(reveal);
        String scored = server.submit(campaign, SigningKey.generate());
        String unscored = server.submit(campaign, SigningKey.generate());

        server.score(scored, 0.1);
        assertThat(server.get("/api/submissions/" + scored + "/patch").status()).isEqualTo(onceScored);
        server.operator.closeCampaign(campaign.id());
        assertThat(server.get("/api/submissions/" + scored + "/patch").status()).isEqualTo(onceClosed);
        assertThat(server.get("/api/submissions/" + unscored + "/patch").status())
                .isEqualTo(403);
    }

    @Test
    void whatIsLocalOrTheOperatorsIsHiddenFromOthers() throws Exception {
        assertThat(server.anyone.runs(ALL).items()).extracting(RunView::id).containsExactly("run");
        for (String path : List.of("/api/runs", "/runs", "/runs/run")) {
            assertThat(server.get(path, BY_PROXY).status()).as(path).isEqualTo(401);
        }
        for (String path : List.of("/api/fleet", "/fleet")) {
            assertThat(server.get(path).body()).contains("private title", "private progress", "private reason");
            assertThat(server.get(path, BY_PROXY).body()).contains("h100").doesNotContain("private");
        }
        String draft = server.draft(Reveal.NEVER);
        server.installation
                .storage()
                .database()
                .change(tables -> tables.campaigns().setOpening(draft, false, "a build log"));
        assertThat(server.operator.campaign(draft).problem()).isEqualTo("a build log");
        assertThat(server.anyone.campaign(draft).problem()).isNull();
    }

    @Test
    void aFloodIsRefusedButNotTheOperator() throws Exception {
        try (TestServer limited = new TestServer(folder.resolve("limited"), 1)) {
            TestServer.Answer answer = limited.ask("POST", "/api/campaigns/x/submissions", "");
            assertThat(answer.status()).isEqualTo(400);
            // The burst is two writes, and a further one is earned only every ten seconds.
            for (int i = 0; i < 10 && answer.status() != 429; i++) {
                answer = limited.ask("POST", "/api/campaigns/x/submissions", "");
            }
            assertThat(answer.code()).isEqualTo("429 too_many_requests");
            assertThat(answer.headers().firstValue("Retry-After")).contains("10");
            assertThat(limited.ask("POST", "/api/campaigns/x/submissions", "", limited.token())
                            .status())
                    .isEqualTo(400);
        }
    }
}
