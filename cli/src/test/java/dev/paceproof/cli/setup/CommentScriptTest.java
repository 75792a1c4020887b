package dev.paceproof.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.paceproof.testing.http.ScriptedServer;
import dev.paceproof.testing.services.Tools;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** GitHub's API is a script here, so this shows what is asked of it and no more. */
class CommentScriptTest {
    @TempDir
    Path folder;

    private List<String> comment(String existing) throws Exception {
        Tools.require("jq");
        Tools.require("curl");
        List<String> calls = new CopyOnWriteArrayList<>();
        HttpServer github = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        github.createContext("/", exchange -> {
            calls.add(
                    exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath() + " "
                            + exchange.getRequestHeaders().getFirst("Authorization") + " "
                            + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            ScriptedServer.json(200, existing).handle(exchange);
        });
        github.start();
        try {
            Files.writeString(
                    folder.resolve("summary.md"),
                    "## faster $(touch x) @everyone <img src=x>\n<details>long</details>");
            Tools.run(
                    folder,
                    "env",
                    "no_proxy=127.0.0.1",
                    "GITHUB_TOKEN=t0ken",
                    "GITHUB_REPOSITORY=o/r",
                    "GITHUB_API_URL=http://127.0.0.1:" + github.getAddress().getPort(),
                    Path.of("../examples/ci/comment.sh").toAbsolutePath().toString(),
                    "7",
                    "summary.md");
        } finally {
            github.stop(0);
        }
        return calls;
    }

    @Test
    void theFirstRunAddsAShortCommentEvenWhereAStrangerWroteTheMarker() throws Exception {
        assertThat(comment("[{\"id\": 1, \"user\": {\"login\": \"stranger\"}, \"body\": \"<!-- paceproof -->\"}]")
                        .getLast())
                .startsWith("POST /repos/o/r/issues/7/comments Bearer t0ken")
                .contains("## faster $(touch x)")
                .doesNotContain("@everyone", "<img", "long");
    }

    @Test
    void aLaterRunRewritesIt() throws Exception {
        assertThat(
                        comment(
                                "[{\"id\": 5, \"user\": {\"login\": \"github-actions[bot]\"}, \"body\": \"<!-- paceproof -->old\"}]"))
                .hasSize(2)
                .last()
                .asString()
                .startsWith("PATCH /repos/o/r/issues/comments/5 ");
    }
}
