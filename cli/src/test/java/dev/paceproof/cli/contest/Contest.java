package dev.paceproof.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.cli.Shell;
import dev.paceproof.cli.demo.CampaignDemo;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.server.Dashboard;
import dev.paceproof.testing.services.RealParts;
import dev.paceproof.testing.services.Tools;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The example campaign in a folder, with its server in this process. */
public final class Contest implements AutoCloseable {
    public final Path file;
    public final Shell shell;
    private final RunningServer serving;
    private final HttpClient http = HttpClient.newHttpClient();

    public Contest(Path folder, @Nullable String registry, int requestsPerS) throws IOException, InterruptedException {
        this(folder, registry, requestsPerS, Hooks.NONE);
    }

    Contest(Path folder, @Nullable String registry, int requestsPerS, Hooks hooks)
            throws IOException, InterruptedException {
        file = example(folder);
        shell = new Shell(folder, Map.of());
        serving = serve(folder, InstantSource.system(), registry, requestsPerS, hooks);
    }

    /** Its rounds are short, and start at once. */
    public static Path example(Path folder) throws IOException, InterruptedException {
        requireSandbox(folder);
        Path file = CampaignDemo.write(folder.resolve("example"));
        return Files.writeString(
                file,
                Files.readString(file)
                        .replace("size: 3, max_wait: 1m, max_drift: 75%", "size: 1, max_drift: 90%")
                        .replace("output_tokens: 32", "output_tokens: 16")
                        .replace("[32, 96]", "[32, 48]")
                        .replace("requests: 8", "requests: 6")
                        .replace("min_scored_answers: 24", "min_scored_answers: 16")
                        .replace("policy:", "policy:\n  min_pairs: 4\n  max_pairs: 20\n  max_repeats: 0")
                        .replace("sampling_prompts: 0", "sampling_prompts: 0\n  coverage: off"));
    }

    public static void requireSandbox(Path folder) {
        Stream.of("git", "bwrap").forEach(Tools::require);
        Stream.of("cc", "make").forEach(Tools::requireInSystem);
        if (Jail.find(new Home(folder)).isEmpty()) {
            throw RealParts.missing("bwrap does not work here");
        }
    }

    static RunningServer serve(Path folder, InstantSource clock, @Nullable String registry, int requestsPerS)
            throws IOException {
        return serve(folder, clock, registry, requestsPerS, Hooks.NONE);
    }

    private static RunningServer serve(
            Path folder, InstantSource clock, @Nullable String registry, int requestsPerS, Hooks hooks)
            throws IOException {
        Context context = new Context(System.out, System.err, false, Map.of(), new Home(folder.resolve("home")), clock);
        return new RunningServer(
                context,
                new Dashboard.Options("127.0.0.1", 0, requestsPerS),
                new ServerBackends(new Installation.Stores(null, null), registry, null, false, hooks, null));
    }

    public String url() {
        return serving.url().toString();
    }

    public Path patch(String name) {
        return file.resolveSibling("patches/" + name + ".patch");
    }

    public String open() {
        Shell.Ran ran = shell.run("campaign open --json", file);
        assertThat(ran.status()).as(ran.out() + ran.err()).isZero();
        assertThat(shell.run("keygen").status()).isZero();
        return ran.json().path("id").asString();
    }

    HttpResponse<byte[]> ask(String method, String path, byte[] body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + path))
                .version(HttpClient.Version.HTTP_1_1)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        return http.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofByteArray());
    }

    HttpResponse<byte[]> get(String path, String... headers) throws IOException, InterruptedException {
        return ask("GET", path, new byte[0], headers);
    }

    JsonNode json(String path) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(get(path).body());
    }

    @Override
    public void close() throws IOException {
        http.close();
        serving.close();
    }
}
