package dev.paceproof.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.ServerFailure;
import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.cli.Main;
import dev.paceproof.cli.Shell;
import dev.paceproof.cli.jobs.Processes;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.testing.services.LocalRegistry;
import dev.paceproof.testing.services.Servers;
import dev.paceproof.testing.services.Service;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A whole fleet on loopback: its four services, a server process, and worker processes that each act as a host. */
final class Site implements AutoCloseable {
    final Path folder;
    final Servers.Running postgres;
    final Servers.Running temporal;
    final Shell shell;
    final Processes processes = new Processes();
    final Map<String, Service> workers = new LinkedHashMap<>();
    private final Servers.Running s3;
    private final Map<String, String> shared;
    private final Map<String, String> forServer = new HashMap<>(Servers.SERVER_KEYS);
    private final String url = "http://127.0.0.1:" + Ports.free();
    private final Deque<AutoCloseable> started = new ArrayDeque<>();

    Site(Path folder) throws Exception {
        this.folder = folder;
        try {
            postgres = kept(Servers.postgres(folder));
            temporal = kept(Servers.temporal(folder));
            s3 = kept(Servers.s3(folder));
            forServer.put(
                    "PACEPROOF_REGISTRY", kept(LocalRegistry.start(folder)).host() + "/engines");
        } catch (Exception | AssertionError e) {
            close();
            throw e;
        }
        shared = Map.of(
                "PACEPROOF_TEMPORAL",
                temporal.address(),
                "PACEPROOF_S3",
                Servers.BUCKET,
                "PACEPROOF_S3_ENDPOINT",
                s3.address());
        forServer.putAll(shared);
        forServer.putAll(Map.of("PACEPROOF_DATABASE", postgres.address(), "PGPASSWORD", Servers.DATABASE_PASSWORD));
        shell = new Shell(folder, forServer);
    }

    private <T extends AutoCloseable> T kept(T part) {
        started.push(part);
        return part;
    }

    Service serve(String... flags) throws Exception {
        ProcessBuilder builder = Processes.describe(
                Main.class,
                folder,
                "serve",
                "--port",
                url.substring(url.lastIndexOf(':') + 1),
                "--lost-after",
                "6s",
                "--rate-limit",
                "1000");
        builder.command(
                Stream.concat(builder.command().stream(), Stream.of(flags)).toList());
        builder.environment().putAll(forServer);
        return kept(new Service(builder, folder.resolve("server.log"), "Paceproof is at"))
                .awaitUp();
    }

    /** Its control run fails while its folder has a file named {@code broken}. */
    Service worker(String name, String... flags) throws IOException {
        Path host = Files.createDirectories(folder.resolve(name));
        Path control = Files.writeString(host.resolve("control.yaml"), """
                engine: {command: %s}
                workload: {requests: 4, concurrency: 4, input_tokens: 32, output_tokens: 8}
                policy: {min_scored_answers: 4}
                checks: {canary_repeats: 1, canary_concurrency: 1, riders: 0, sampling_prompts: 0, coverage: off}
                """.formatted(Json.MAPPER.writeValueAsString(
                List.of("sh", "-c", "test ! -e broken && exec " + processes.engine("")))));
        ProcessBuilder builder = Processes.describe(
                Main.class,
                host,
                Servers.words(
                                Servers.words(
                                        List.of("worker"),
                                        "--worker-name",
                                        name,
                                        "--control",
                                        control,
                                        "--control-drift",
                                        "99%"),
                                (Object[]) flags)
                        .toArray(String[]::new));
        builder.environment().putAll(shared);
        builder.environment().putAll(Servers.WORKER_KEYS);
        builder.environment().put("PACEPROOF_LOCK", host.resolve("lock").toString());
        workers.put(name, kept(new Service(builder, host.resolve("worker.log"), name + " serves ")));
        return workers.get(name);
    }

    /** The body of a 200, byte for byte. */
    static byte[] download(String url, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url)).version(HttpClient.Version.HTTP_1_1);
        try (HttpClient http = HttpClient.newHttpClient()) {
            HttpResponse<byte[]> answer = http.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofByteArray());
            assertThat(answer.statusCode()).as(url).isEqualTo(200);
            return answer.body();
        }
    }

    Client client() {
        return new Client(url, "");
    }

    /** Empty while a service is away. */
    FleetStatus status() throws InterruptedException {
        try {
            return client().fleet();
        } catch (InputException | ServerFailure _) {
            return FleetStatus.of(List.of(), List.of());
        }
    }

    /** The workers that are at work on tasks whose id starts so, and whose progress the pattern finds. */
    List<String> working(String idStart, String doing) throws InterruptedException {
        return status().tasks().stream()
                .filter(task -> task.id().startsWith(idStart)
                        && task.progress() != null
                        && Pattern.compile(doing)
                                .matcher(task.progress().doing())
                                .find())
                .map(FleetTask::worker)
                .toList();
    }

    @Override
    public void close() throws Exception {
        while (!started.isEmpty()) {
            started.pop().close();
        }
    }
}
