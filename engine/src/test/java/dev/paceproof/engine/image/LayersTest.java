package dev.paceproof.engine.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayersTest {
    @TempDir
    Path folder;

    private Path root;

    @BeforeEach
    void makeRoot() throws IOException {
        root = Files.createDirectory(folder.resolve("root"));
    }

    /** Each entry is a file that holds its name, or a link written as {@code name->target}. */
    private void apply(Layers layers, String... entries) throws IOException {
        Path file = folder.resolve("layer.tar");
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(Files.newOutputStream(file))) {
            for (String text : entries) {
                String[] parts = text.split("->", 2);
                TarArchiveEntry entry = new TarArchiveEntry(
                        parts[0], parts.length == 2 ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL, true);
                byte[] content = parts.length == 2 ? new byte[0] : text.getBytes(UTF_8);
                entry.setLinkName(parts.length == 2 ? parts[1] : "");
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        layers.apply(file);
    }

    private List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                    .map(file -> root.relativize(file).toString())
                    .toList();
        }
    }

    @Test
    void whiteoutsHideOnlyLowerLayers() throws IOException {
        Layers layers = new Layers(root, 1000);
        apply(layers, "a/old", "b/gone", "b/kept");
        apply(layers, "a/new", "a/.wh..wh..opq", "b/.wh.gone");

        assertThat(files()).containsExactlyInAnyOrder("a/new", "b/kept");
    }

    @Test
    void noEntryReachesOutside() throws IOException {
        Path outside = Files.writeString(folder.resolve("outside"), "untouched");
        apply(
                new Layers(root, 1000),
                "../outside",
                "up->..",
                "up/through",
                "abs->" + folder,
                "abs/outside",
                "last->" + outside,
                "last",
                ".wh...",
                "up/.wh.layer.tar");

        assertThat(outside).hasContent("untouched");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("root", "outside", "layer.tar");
        assertThat(files()).contains("outside", "through", "last");
    }

    @Test
    void aLoopAndAnImagePastTheLimitAreRefused() {
        assertThatThrownBy(() -> apply(new Layers(root, 1000), "a->b", "b->a", "a/x"))
                .hasMessageContaining("loop");
        assertThatThrownBy(() -> apply(new Layers(root, 5), "too-long")).hasMessageContaining("limit");
    }
}
