package dev.paceproof.cli.contest;

import static dev.paceproof.testing.http.ScriptedServer.cutShort;
import static dev.paceproof.testing.http.ScriptedServer.json;
import static dev.paceproof.testing.http.ScriptedServer.page;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.testing.http.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every command that speaks to a server tells the server's failure from the caller's mistake. */
class ServerFailureTest {
    private static final String ID = "3f2a9c41d07be655";

    @TempDir
    Path folder;

    private List<String> commands() throws IOException {
        Path patch = Files.writeString(folder.resolve("a.patch"), "x");
        Path spec = Files.writeString(
                folder.resolve("a.yaml"), "baseline: {command: 'a {port}'}\ncandidate: {command: 'b {port}'}\n");
        assertThat(new Shell(folder, Map.of()).run("keygen").status()).isZero();
        String key = SigningKey.generate().publicKey();
        return List.of(
                "submit " + patch,
                "submit --follow " + ID,
                "campaign list",
                "campaign open " + ID,
                "campaign close " + ID,
                "campaign fetch " + ID + " --out " + folder.resolve("out"),
                "campaign allow " + ID + " " + key,
                "campaign ban " + ID + " " + key,
                "campaign carry-over " + ID + " --from x --operator o --reason r --evidence e",
                "fleet status",
                "fleet fetch job-" + ID,
                "fleet cancel job-" + ID,
                "compare " + spec + " --fleet h100");
    }

    private void exits(int status, String url, List<String> commands) {
        for (String command : commands) {
            Shell.Ran ran = new Shell(folder, Map.of()).run(command + " --server " + url);
            assertThat(ran.status()).as(command + ": " + ran.err()).isEqualTo(status);
            assertThat(ran.err()).as(command).contains(url).doesNotContain("Exception", "itself failed");
            assertThat(ran.out()).isEmpty();
        }
    }

    @Test
    void theServersOwnFailureExitsFive() throws IOException {
        for (HttpHandler fault :
                List.of(json(500, "{\"message\": \"The server failed.\"}"), page(502), cutShort(), json(200, "{}"))) {
            try (ScriptedServer server = new ScriptedServer(fault)) {
                exits(5, server.url(), commands());
            }
        }
        try (ScriptedServer server = new ScriptedServer(cutShort())) {
            exits(5, server.url(), List.of("campaign log " + ID));
        }
    }

    @Test
    void aWrongAddressExitsTwo() throws IOException {
        String closed;
        try (ScriptedServer server = new ScriptedServer(page(404))) {
            closed = server.url();
            exits(2, closed, commands());
        }
        exits(2, closed, commands());
    }

    @Test
    void aManifestOrABundleThatIsNotTheCampaignsExitsFive() throws IOException {
        CampaignView campaign = new CampaignView(
                ID,
                "",
                CampaignState.OPEN,
                false,
                null,
                "",
                Sha256.of("manifest"),
                null,
                List.of(),
                List.of(),
                1,
                new CampaignRules.Rounds(1, 1, 1, 1, 1),
                CampaignRules.Reveal.NEVER,
                true,
                1,
                "",
                Policy.defaults(Policy.Requirement.FASTER).ceilings(),
                Instant.EPOCH,
                null,
                null,
                false,
                null,
                null,
                null);
        for (String manifest : List.of("another", "manifest")) {
            try (ScriptedServer server = new ScriptedServer(
                    json(200, Json.pretty(campaign)), json(200, manifest), json(200, "no ZIP file"))) {
                exits(5, server.url(), List.of("campaign fetch " + ID + " --out " + folder.resolve(manifest)));
                assertThat(server.requests()).hasSize(manifest.equals("manifest") ? 3 : 2);
            }
        }
    }
}
