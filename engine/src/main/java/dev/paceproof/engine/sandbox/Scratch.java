package dev.paceproof.engine.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.spec.Image;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private folder for confined code to write in. */
public record Scratch(Path root) implements AutoCloseable {
    /** Its name holds this process's id, so that {@link #sweep} can tell what a killed one left. */
    public static Scratch create(Home home) throws IOException {
        return new Scratch(Files.createTempDirectory(
                Files.createDirectories(home.scratch()), ProcessHandle.current().pid() + "-"));
    }

    public static void sweep(Home home) {
        for (File folder : requireNonNullElse(
                home.scratch().toFile().listFiles((_, name) -> name.matches("\\d{1,10}-\\d+")), new File[0])) {
            if (ProcessHandle.of(Long.parseLong(folder.getName().split("-", 2)[0]))
                    .isEmpty()) {
                new Scratch(folder.toPath()).close();
            }
        }
    }

    public Path folder(String name) throws IOException {
        return Files.createDirectories(root.resolve(name));
    }

    public Image.Mount mount(String name, String target, boolean writable) throws IOException {
        return new Image.Mount(folder(name).toString(), target, writable);
    }

    /** The system's tools get through locked folders and paths of any depth, and follow no link. */
    @Override
    public void close() {
        SystemText.ofCommand("sh", "-c", "rm -rf \"$0\" || { chmod -R u+rwX \"$0\"; rm -rf \"$0\"; }", root.toString());
    }
}
