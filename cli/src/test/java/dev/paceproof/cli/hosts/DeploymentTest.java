package dev.paceproof.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.process.Ports;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.testing.services.Service;
import dev.paceproof.testing.services.Tools;
import dev.paceproof.testing.tags.RealService;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The deployment files, as the real programs read them. No container is started. */
@Timeout(600)
@RealService
class DeploymentTest {
    private static final Path DEPLOY = Path.of("../deploy").toAbsolutePath().normalize();

    @TempDir
    Path folder;

    @Test
    void composeResolvesItsFileAndGivesNoWorkerTheDatabase() throws Exception {
        Files.writeString(
                folder.resolve("env"),
                "WEIGHTS=/models\nDATABASE_PASSWORD=db-s3cret\nSERVER_S3_SECRET=server-s3cret\nWORKER_S3_SECRET=w\n");
        JsonNode services = Json.MAPPER
                .readTree(Tools.run(
                        folder,
                        "env",
                        Tools.require("docker-compose"),
                        "--file",
                        DEPLOY + "/compose.yaml",
                        "--env-file",
                        "env",
                        "--profile",
                        "gpu",
                        "config",
                        "--format",
                        "json"))
                .path("services");
        assertThat(services.at("/gpu-worker/deploy/resources/reservations/devices/0/driver")
                        .asString())
                .isEqualTo("nvidia");
        assertThat(services.path("gpu-worker").toString()).doesNotContain("s3cret", "PACEPROOF_DATABASE");
        assertThat(services.path("server").toString()).contains("db-s3cret");
    }

    @Test
    void aRealApiServerTakesTheManifestsAndThePodsThatTheyMake() throws Exception {
        String store = "http://127.0.0.1:" + Ports.free();
        String peer = "http://127.0.0.1:" + Ports.free();
        int port = Ports.free();
        Tools.run(
                folder,
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-days",
                "1",
                "-subj",
                "/CN=api",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                "api.key",
                "-out",
                "api.pem");
        Files.writeString(folder.resolve("tokens"), "test,admin,1,system:masters\n");
        String kubectl = ShellWords.quote(Tools.require("kubectl"))
                + " --kubeconfig /dev/null --cache-dir cache --certificate-authority api.pem --token test --server https://127.0.0.1:"
                + port;
        ProcessBuilder etcd = new ProcessBuilder(
                Tools.require("etcd"),
                "--listen-client-urls",
                store,
                "--advertise-client-urls",
                store,
                "--listen-peer-urls",
                peer,
                "--initial-advertise-peer-urls",
                peer,
                "--initial-cluster",
                "default=" + peer);
        ProcessBuilder api = new ProcessBuilder(
                Tools.require("kube-apiserver"),
                "--etcd-servers=" + store,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--tls-cert-file=api.pem",
                "--tls-private-key-file=api.key",
                "--token-auth-file=tokens",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--service-account-issuer=test",
                "--service-account-key-file=api.key",
                "--service-account-signing-key-file=api.key",
                "--disable-admission-plugins=ServiceAccount");
        try (Service _ = new Service(etcd.directory(folder.toFile()), folder.resolve("etcd.log"), "ready to serve")
                        .awaitUp();
                Service server = new Service(
                                api.directory(folder.toFile()), folder.resolve("api.log"), "Serving securely")
                        .awaitUp()) {
            server.await(() -> Tools.run(folder, "sh", "-c", kubectl + " get --raw /readyz || true")
                    .equals("ok"));
            String apply = kubectl + " --warnings-as-errors apply --validate=strict -f ";
            Files.copy(DEPLOY.resolve("kubernetes.yaml"), folder.resolve("all.yaml"));
            Tools.run(folder, "sh", "-c", apply + "all.yaml");

            for (JsonNode deployment : Json.MAPPER
                    .readTree(Tools.run(folder, "sh", "-c", kubectl + " get deployments -n paceproof -o json"))
                    .path("items")) {
                String name = deployment.at("/metadata/name").asString();
                ObjectNode pod = deployment
                        .at("/spec/template")
                        .asObject()
                        .put("apiVersion", "v1")
                        .put("kind", "Pod");
                pod.withObjectProperty("metadata").put("name", name).put("namespace", "paceproof");
                Files.writeString(folder.resolve("pod.json"), pod.toString());
                JsonNode stored = Json.MAPPER.readTree(Tools.run(folder, "sh", "-c", apply + "pod.json -o json"));
                assertThat(stored.at("/spec/containers/0/resources/requests").has("nvidia.com/gpu"))
                        .isEqualTo(name.equals("trials"));
                assertThat(stored.toString().contains("PACEPROOF_DATABASE")).isEqualTo(name.equals("server"));
            }
            assertThat(Tools.run(folder, "sh", "-c", kubectl + " get pods -n paceproof -o name")
                            .lines())
                    .hasSize(3);
            assertThat(Tools.run(folder, "sh", "-c", "sed 's,gpu: 1,gpu: 0.5,' all.yaml | " + apply + "- || true"))
                    .contains("must be an integer");
        }
    }
}
