package dev.paceproof.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.engine.image.Bubblewrap;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.testing.services.LocalRegistry;
import dev.paceproof.testing.services.RealParts;
import dev.paceproof.testing.services.Tools;
import dev.paceproof.testing.tags.RealService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Sides that are real OCI images, made by umoci, served by a real registry, and run under real bubblewrap. */
@Timeout(300)
@RealService
class ImageSideTest {
    /** The image holds a shell and what the JDK links to. Its entrypoint checks that it runs in the image, and as told. */
    private static final String MAKE = """
            set -e
            mkdir -p root/app
            for file in /bin/sh $(ldd /bin/sh "$1/bin/java" "$1"/lib/server/libjvm.so "$1"/lib/lib[nzj]*.so | grep -o '[[:space:]]/[^ ]*' | grep -v "$1"); do
              cp -L --parents "$file" root
            done
            cat > root/app/start <<'END'
            #!/bin/sh
            [ "$FROM_IMAGE" = yes ] && [ "$PWD" = /app ] && [ ! -e /usr/bin/env ] || exit 41
            (: > /app/written) 2>/dev/null && exit 42
            exec "$@"
            END
            chmod +x root/app/start
            umoci init --layout layout
            umoci new --image layout:v1
            umoci insert --rootless --image layout:v1 root /
            umoci config --image layout:v1 --config.entrypoint /app/start --config.workingdir /app --config.env FROM_IMAGE=yes \\
              --config.env "LD_LIBRARY_PATH=$1/lib"
            """;

    @TempDir
    Path folder;

    private final Processes processes = new Processes();
    private String digest;

    @BeforeEach
    void makeImage() throws Exception {
        Stream.of("umoci", "ldd", "bwrap").forEach(Tools::require);
        if (Bubblewrap.find().isEmpty()) {
            throw RealParts.missing("bwrap does not work here");
        }
        Tools.run(folder, "sh", "-c", MAKE, "sh", System.getProperty("java.home"));
        digest = Json.MAPPER
                .readTree(folder.resolve("layout/index.json"))
                .at("/manifests/0/digest")
                .asString();
    }

    private Shell.Ran qualify(String image) throws IOException {
        Path file = Files.writeString(
                folder.resolve("spec.json"),
                Json.pretty(Map.of(
                        "references",
                        Map.of("host", Map.of("command", processes.engine("--speedup 0.3"))),
                        "candidate",
                        Map.of(
                                "image",
                                image,
                                "runtime",
                                "bubblewrap",
                                "args",
                                processes.engine("--speedup 3"),
                                "mounts",
                                Stream.concat(
                                                Stream.of(System.getProperty("java.home")),
                                                Processes.SIMULATOR_CLASSES.stream())
                                        .toList()),
                        "startup",
                        Map.of("repeats", 0),
                        "chat",
                        Map.of("repeats", 0),
                        "throughput",
                        Map.of("requests_per_slot", 0))));
        return new Shell(folder, Map.of())
                .run(
                        "qualify --json --suites none --requests 4 --output-tokens 128 --canary-repeats 1 --sampling-prompts 0 --coverage off --min-scored-answers 8 --min-pairs 4",
                        file);
    }

    @Test
    void anImageFromARegistryIsMeasuredAndTheResultIsBoundToItsDigest() throws Exception {
        try (LocalRegistry registry = LocalRegistry.start(folder)) {
            Tools.run(
                    folder,
                    "skopeo",
                    "--insecure-policy",
                    "copy",
                    "--dest-tls-verify=false",
                    "--dest-compress-format",
                    "zstd",
                    "--digestfile",
                    "pushed",
                    "oci:layout:v1",
                    "docker://" + registry.host() + "/engine:v1");
            String pushed = Files.readString(folder.resolve("pushed")).strip();

            Shell.Ran ran = qualify(registry.host() + "/engine@" + pushed);

            assertThat(ran.status())
                    .as(ran.err() + Format.shortened(ran.out(), 2000))
                    .isZero();
            assertThat(ran.json().path("final_image").asString()).isEqualTo(pushed);
            assertThat("sha256:" + ran.json().path("artifact_sha256").asString())
                    .isEqualTo(pushed);
            assertThat(ran.number("/resources/sides/candidate/peak_memory_bytes"))
                    .as("the engine's, not bubblewrap's alone")
                    .isGreaterThan(20 << 20);
            assertThat(processes.engines()).isEmpty();
            assertThat(qualify(registry.host() + "/engine@sha256:" + "0".repeat(64))
                            .err())
                    .contains("cannot be had");
        }
    }

    @Test
    void aChangedLayerIsRefusedBeforeAnyLaunch() throws IOException {
        Path blobs = folder.resolve("layout/blobs/sha256");
        String layer = Json.MAPPER
                .readTree(blobs.resolve(digest.substring(7)))
                .at("/layers/0/digest")
                .asString();
        Files.writeString(blobs.resolve(layer.substring(7)), "x", StandardOpenOption.APPEND);

        Shell.Ran ran = qualify("oci:layout@" + digest);

        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).contains(layer, "does not have that digest");
    }
}
