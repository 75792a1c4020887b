package dev.paceproof.engine.image;

import com.google.cloud.tools.jib.image.json.OciManifestTemplate;
import com.google.cloud.tools.jib.json.JsonTemplateMapper;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.spec.read.Globs;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a built tree as an image in an OCI layout. No time, owner or order of the host enters it, so equal files give an equal digest. */
public record ImageWriter(Path layout, Map<String, String> environment) {
    public static final Instant FILE_TIME = Instant.parse("2000-01-01T00:00:00Z");
    private static final String MANIFEST_TYPE = "application/vnd.oci.image.manifest.v1+json";
    private static final String TAG = "org.opencontainers.image.ref.name";

    /** Gives the image's digest; nothing when no file is among the outputs. */
    public Optional<String> write(Path tree, Build build, Path scratch) throws IOException {
        Path tar = scratch.resolve("layer.tar");
        if (archive(tree, build, tar) == 0) {
            return Optional.empty();
        }
        ObjectNode manifest =
                Json.MAPPER.createObjectNode().put("schemaVersion", 2).put("mediaType", MANIFEST_TYPE);
        ArrayNode layers = manifest.putArray("layers");
        ObjectNode configuration = build.baseImage() == null
                ? Json.MAPPER
                        .createObjectNode()
                        .put("architecture", Manifest.architecture())
                        .put("os", "linux")
                : copyBase(build.baseImage(), layers, scratch);
        configuration.remove(List.of("created", "history", "container", "container_config"));
        configuration.withObjectProperty("config").put("WorkingDir", Build.TREE);
        configuration
                .withObjectProperty("rootfs")
                .put("type", "layers")
                .withArrayProperty("diff_ids")
                .add("sha256:" + Sha256.of(tar));
        Path packed = scratch.resolve("layer.tar.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed), 1 << 16)) {
            Files.copy(tar, out);
        }
        layers.add(keep(packed, "application/vnd.oci.image.layer.v1.tar+gzip"));
        manifest.set(
                "config",
                keep(
                        Files.writeString(scratch.resolve("config"), configuration.toString()),
                        "application/vnd.oci.image.config.v1+json"));
        // In the form in which the registry client sends it, so that the digest is the same in both places.
        String text = JsonTemplateMapper.toUtf8String(
                JsonTemplateMapper.readJson(manifest.toString(), OciManifestTemplate.class));
        return Optional.of(keep(Files.writeString(scratch.resolve("manifest"), text), MANIFEST_TYPE)
                .path("digest")
                .asString());
    }

    /** Links are kept as links and never followed. Sockets, pipes and devices are left out. */
    private static int archive(Path tree, Build build, Path file) throws IOException {
        SortedMap<String, Path> kept = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(tree)) {
            paths.forEach(path -> {
                String name = RawNames.relative(tree, path);
                if (!name.isEmpty() && build.outputs().stream().anyMatch(glob -> Globs.matches(glob, name))) {
                    kept.put(name, path);
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        try (TarArchiveOutputStream tar =
                new TarArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), "UTF-8")) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
            for (Map.Entry<String, Path> each : kept.entrySet()) {
                add(tar, Build.TREE.substring(1) + "/" + each.getKey(), each.getValue());
            }
        }
        return kept.size();
    }

    private static void add(TarArchiveOutputStream tar, String name, Path path) throws IOException {
        boolean link = Files.isSymbolicLink(path);
        boolean file = !link && Files.isRegularFile(path);
        // An entry with this name would delete from the layers below.
        if ((!link && !file && !Files.isDirectory(path)) || name.contains("/.wh.")) {
            return;
        }
        TarArchiveEntry entry = new TarArchiveEntry(
                link || file ? name : name + "/",
                link ? TarConstants.LF_SYMLINK : file ? TarConstants.LF_NORMAL : TarConstants.LF_DIR);
        entry.setModTime(FileTime.from(FILE_TIME));
        entry.setNames("", "");
        entry.setMode(
                file && !Files.getPosixFilePermissions(path).contains(PosixFilePermission.OWNER_EXECUTE) ? 0644 : 0755);
        entry.setSize(file ? Files.size(path) : 0);
        entry.setLinkName(link ? Files.readSymbolicLink(path).toString() : "");
        tar.putArchiveEntry(entry);
        if (file) {
            Files.copy(path, tar);
        }
        tar.closeArchiveEntry();
    }

    /** Gives its configuration. */
    private ObjectNode copyBase(String reference, ArrayNode layers, Path scratch) throws IOException {
        try (ImageSource source = ImageSource.of(reference, environment)) {
            Manifest base = source.manifest(Image.digestOf(reference));
            for (JsonNode layer : base.document().path("layers")) {
                String digest = layer.path("digest").asString("");
                String type = layer.path("mediaType")
                        .asString("")
                        .replace("docker.image.rootfs.diff.tar.gzip", "oci.image.layer.v1.tar+gzip");
                layers.add(
                        Files.exists(blob(digest))
                                ? descriptor(digest, type)
                                : keep(source.blob(digest, scratch.resolve("blob")), type));
            }
            return Manifest.json(source.blob(base.config(), scratch.resolve("blob")))
                    .asObject();
        }
    }

    private Path blob(String digest) throws IOException {
        return layout.resolve("blobs/sha256/" + Manifest.hex(digest));
    }

    private ObjectNode keep(Path file, String type) throws IOException {
        String digest = "sha256:" + Sha256.of(file);
        if (!Files.exists(blob(digest))) {
            Path draft = Files.createTempFile(Files.createDirectories(layout.resolve("blobs/sha256")), ".draft", "");
            Files.move(
                    Files.copy(file, draft, StandardCopyOption.REPLACE_EXISTING),
                    blob(digest),
                    StandardCopyOption.ATOMIC_MOVE);
        }
        return descriptor(digest, type);
    }

    private ObjectNode descriptor(String digest, String type) throws IOException {
        return Json.MAPPER
                .createObjectNode()
                .put("mediaType", type)
                .put("digest", digest)
                .put("size", Files.size(blob(digest)));
    }

    public boolean has(String digest) throws IOException {
        return Files.exists(blob(digest));
    }

    /** Tags it in the layout, and pushes it if a registry's repository is named. Gives the reference by digest. */
    public String publish(String digest, String tag, @Nullable String repository)
            throws IOException, InterruptedException {
        try (MachineLock _ = MachineLock.acquire(layout.resolve(".lock"), _ -> {})) {
            Path file = layout.resolve("index.json");
            ObjectNode index = Files.exists(file)
                    ? Json.MAPPER.readTree(file).asObject()
                    : Json.MAPPER.createObjectNode().put("schemaVersion", 2);
            index.withArrayProperty("manifests")
                    .removeIf(entry ->
                            entry.path("annotations").path(TAG).asString("").equals(tag))
                    .add(descriptor(digest, MANIFEST_TYPE)
                            .set("annotations", Json.MAPPER.createObjectNode().put(TAG, tag)));
            StateFiles.replace(layout.resolve("oci-layout"), "{\"imageLayoutVersion\":\"1.0.0\"}");
            StateFiles.replace(file, index.toString());
        }
        if (repository == null) {
            return Image.LAYOUT + layout + "@" + digest;
        }
        push(digest, tag, repository);
        return repository + "@" + digest;
    }

    /** Pushes one image that the layout has. */
    public void push(String digest, String tag, String repository) throws IOException {
        try (Registry registry = new Registry(repository, environment)) {
            registry.push(new OciLayout(layout), digest, tag);
        }
    }
}
