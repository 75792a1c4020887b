package dev.paceproof.testing.services;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Temporal's dev server has neither TLS nor keys, so nginx stands before it and demands both. The folder gets the
 * certificates {@code server.pem} and {@code client.pem}, and the key {@code client.key}.
 */
public record GuardedTemporal(Servers.Running temporal, Service proxy, String address) implements AutoCloseable {
    public static final String API_KEY = "the-k3y";

    public static GuardedTemporal start(Path folder) throws Exception {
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
        String nginx = Tools.require("nginx");
        Servers.Running temporal = Servers.temporal(folder);
        try {
            int port = Loopback.freePort();
            String address = Loopback.HOST + ":" + port;
            Path settings = Files.writeString(
                    folder.resolve("nginx.conf"), """
                    user root root; daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
                    http {
                      access_log off;
                      client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
                      server {
                        listen %s ssl http2;
                        ssl_certificate server.pem; ssl_certificate_key server.key;
                        ssl_client_certificate client.pem; ssl_verify_client on;
                        if ($http_authorization != "Bearer %s") { return 401; }
                        location / { grpc_pass grpc://%s; }
                      }
                    }""".formatted(address, API_KEY, temporal.address()));
            Service proxy = new Service(
                    new ProcessBuilder(nginx, "-e", "stderr", "-p", folder + "/", "-c", settings.toString()),
                    folder.resolve("nginx.log"),
                    "");
            return new GuardedTemporal(temporal, proxy.await(() -> Loopback.isListening(port)), address);
        } catch (Exception | AssertionError e) {
            temporal.close();
            throw e;
        }
    }

    @Override
    public void close() {
        proxy.close();
        temporal.close();
    }
}
