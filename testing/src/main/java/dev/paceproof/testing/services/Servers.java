package dev.paceproof.testing.services;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The real services behind a fleet, on loopback, each with its files in a folder. */
public final class Servers {
    public static final String DATABASE_PASSWORD = "db pa55+w@rd";
    public static final Map<String, String> SERVER_KEYS =
            Map.of("AWS_ACCESS_KEY_ID", "server", "AWS_SECRET_ACCESS_KEY", "server-s3-s3cret");
    public static final Map<String, String> WORKER_KEYS =
            Map.of("AWS_ACCESS_KEY_ID", "worker", "AWS_SECRET_ACCESS_KEY", "worker-s3-s3cret");
    public static final String BUCKET = "s3://paceproof/site";

    public record Running(Service service, String address) implements AutoCloseable {
        public void restart() throws Exception {
            service.close();
            service.start();
            service.awaitUp();
        }

        @Override
        public void close() {
            service.close();
        }
    }

    private Servers() {}

    public static Running postgres(Path folder) throws Exception {
        Path programs = Path.of(Tools.require("initdb")).toRealPath().getParent();
        // It refuses to run as root.
        List<String> asUser = System.getProperty("user.name").equals("root")
                ? List.of(Tools.require("unshare"), "--map-user=65534", "--map-group=65534")
                : List.of("env");
        Files.writeString(folder.resolve("password"), DATABASE_PASSWORD);
        Tools.run(
                folder,
                "env",
                words(
                                asUser,
                                programs + "/initdb",
                                "--pgdata=postgres",
                                "--username=paceproof",
                                "--pwfile=password",
                                "--auth=scram-sha-256",
                                "--encoding=UTF8",
                                "--locale=C",
                                "--no-sync")
                        .toArray(String[]::new));
        int port = Loopback.freePort();
        ProcessBuilder builder = new ProcessBuilder(words(
                        asUser, programs + "/postgres", "-D", "postgres", "-h", Loopback.HOST, "-p", port, "-k", ""))
                .directory(folder.toFile());
        return new Running(
                new Service(builder, folder.resolve("postgres.log"), "ready to accept connections").awaitUp(),
                "postgresql://paceproof@127.0.0.1:" + port + "/postgres");
    }

    public static Running temporal(Path folder) throws Exception {
        int port = Loopback.freePort();
        ProcessBuilder builder = new ProcessBuilder(words(
                List.of(Tools.require("temporal")),
                "server",
                "start-dev",
                "--headless",
                "--ip",
                Loopback.HOST,
                "--port",
                port,
                "--db-filename",
                folder.resolve("temporal.db")));
        return new Running(
                new Service(builder, folder.resolve("temporal.log"), "Server: ").awaitUp(), "127.0.0.1:" + port);
    }

    /** SeaweedFS, with a key for the server and one that reaches only the exchange. */
    public static Running s3(Path folder) throws Exception {
        Path identities = Files.writeString(folder.resolve("s3.json"), """
                {"identities": [
                  {"name": "server", "credentials": [{"accessKey": "server", "secretKey": "server-s3-s3cret"}], "actions": ["Admin", "Read", "Write"]},
                  {"name": "worker", "credentials": [{"accessKey": "worker", "secretKey": "worker-s3-s3cret"}],
                   "actions": ["Read:paceproof/site/exchange/*", "Write:paceproof/site/exchange/*"]}]}""");
        List<String> command = words(
                List.of(Tools.require("weed")),
                "server",
                "-s3",
                "-s3.config=" + identities,
                "-dir=" + Files.createDirectories(folder.resolve("weed")),
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.peers=none",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=50",
                "-volume.minFreeSpace=10MiB",
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + folder.resolve("s3.sock"),
                "-filer.localSocket=" + folder.resolve("filer.sock"));
        int port = 0;
        for (String part : List.of("master", "volume", "filer", "s3")) {
            port = Loopback.freePort();
            command.addAll(List.of("-" + part + ".port=" + port, "-" + part + ".port.grpc=" + Loopback.freePort()));
        }
        URI url = URI.create("http://127.0.0.1:" + port);
        return new Running(
                new Service(
                                new ProcessBuilder(command).directory(folder.toFile()),
                                folder.resolve("s3.log"),
                                "Start Seaweed S3 API")
                        .awaitUp()
                        .await(() -> Loopback.isListening(url.getPort())),
                url.toString());
    }

    public static List<String> words(List<String> first, Object... more) {
        return Stream.concat(first.stream(), Stream.of(more).map(Object::toString))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
