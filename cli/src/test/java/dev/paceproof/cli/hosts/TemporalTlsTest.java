package dev.paceproof.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.cli.CondaTools;
import dev.paceproof.cli.Service;
import dev.paceproof.cli.Shell;
import dev.paceproof.cli.Tools;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.fleet.temporal.Temporal;
import dev.paceproof.fleet.temporal.TemporalAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The dev server has neither TLS nor keys, so nginx stands before it and demands both. */
@Timeout(400)
class TemporalTlsTest {
    @TempDir
    Path folder;

    private static void connect(
            String address, TemporalAddress.@Nullable Tls tls, String namespace, @Nullable String key) {
        try (Temporal temporal = new Temporal(new TemporalAddress(address, namespace, tls, key), "test")) {
            assertThat(temporal.describe("nothing")).isEmpty();
        }
    }

    @Test
    void onlyTheRightAuthorityCertificateAndKeyGetIn() throws Exception {
        for (String name : List.of("server", "client")) {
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
                    "/CN=" + name,
                    "-addext",
                    "subjectAltName=IP:127.0.0.1",
                    "-keyout",
                    name + ".key",
                    "-out",
                    name + ".pem");
        }
        String front = "127.0.0.1:" + Ports.free();
        String nginx = CondaTools.require("nginx", "nginx");
        try (Servers.Running temporal = Servers.temporal(folder)) {
            Path settings = Files.writeString(folder.resolve("nginx.conf"), """
                    user root root; daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
                    http {
                      access_log off;
                      client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
                      server {
                        listen %s ssl http2;
                        ssl_certificate server.pem; ssl_certificate_key server.key;
                        ssl_client_certificate client.pem; ssl_verify_client on;
                        if ($http_authorization != "Bearer the-k3y") { return 401; }
                        location / { grpc_pass grpc://%s; }
                      }
                    }""".formatted(front, temporal.address()));
            try (Service proxy = new Service(
                    new ProcessBuilder(nginx, "-e", "stderr", "-p", folder + "/", "-c", settings.toString()),
                    folder.resolve("nginx.log"),
                    "")) {
                proxy.await(() -> Ports.isListening(URI.create("https://" + front)));
                TemporalAddress.Tls right = new TemporalAddress.Tls(
                        folder.resolve("server.pem"), folder.resolve("client.pem"), folder.resolve("client.key"));
                connect(front, right, "default", "the-k3y");
                assertThatThrownBy(() -> connect(front, right, "default", "wrong-k3y"))
                        .hasMessageContaining("refuses this client")
                        .hasMessageNotContaining("k3y");
                assertThatThrownBy(() -> connect(
                                front, new TemporalAddress.Tls(right.authority(), null, null), "default", "the-k3y"))
                        .isInstanceOf(InputException.class);
                assertThatThrownBy(() -> connect(
                                front,
                                new TemporalAddress.Tls(null, right.certificate(), right.key()),
                                "default",
                                "the-k3y"))
                        .hasMessageContaining("cannot be reached");

                Shell.Ran ran = new Shell(
                                folder,
                                Map.of(
                                        "PACEPROOF_TEMPORAL",
                                        front,
                                        "PACEPROOF_TEMPORAL_API_KEY",
                                        "the-k3y",
                                        "PACEPROOF_TEMPORAL_CA",
                                        folder + "/server.pem",
                                        "PACEPROOF_TEMPORAL_CERT",
                                        folder + "/client.pem",
                                        "PACEPROOF_TEMPORAL_KEY",
                                        folder + "/client.key"))
                        .run("worker --temporal-namespace other --s3 s3://unused --s3-endpoint http://" + front);
                assertThat(ran.err()).as("it got in, from variables alone").contains("has no namespace \"other\"");
                assertThat(ran.status()).isEqualTo(2);
            }
        }
    }
}
