package dev.paceproof.engine.home;

import java.nio.file.Path;
import java.util.Map;

/** The state folder and its layout. Nothing is created until it is written to. */
public record Home(Path root) {
    public Home {
        root = root.toAbsolutePath().normalize();
    }

    /** {@code PACEPROOF_HOME}, else the platform's data folder. {@code scripts/toolchain.sh} has the same rule. */
    public static Home fromEnvironment() {
        return of(System.getenv(), System.getProperty("os.name"));
    }

    static Home of(Map<String, String> environment, String osName) {
        String chosen = environment.getOrDefault("PACEPROOF_HOME", "");
        if (!chosen.isEmpty()) {
            return new Home(Path.of(chosen));
        }
        String user = environment.getOrDefault("HOME", "");
        Path userHome = Path.of(user.isEmpty() ? System.getProperty("user.home") : user);
        if (osName.startsWith("Mac")) {
            return new Home(userHome.resolve("Library/Application Support/paceproof"));
        }
        Path data = Path.of(environment.getOrDefault("XDG_DATA_HOME", ""));
        return new Home((data.isAbsolute() ? data : userHome.resolve(".local/share")).resolve("paceproof"));
    }

    public Path runs() {
        return root.resolve("runs");
    }

    public Path compileCaches() {
        return root.resolve("caches");
    }

    /** Holds each unpacked image. */
    public Path images() {
        return root.resolve("images");
    }

    public Path hashes() {
        return root.resolve("hashes");
    }

    /** Holds a record for each engine that is running. */
    public Path launches() {
        return root.resolve("launches");
    }

    /** Holds a conda prefix for each program that Paceproof installed. */
    public Path tools() {
        return root.resolve("tools");
    }

    public Path models() {
        return root.resolve("models");
    }

    /** Holds the datasets that were downloaded, and the presets. */
    public Path datasets() {
        return root.resolve("datasets");
    }

    public Path demoModel() {
        return models().resolve("SmolLM2-135M-Instruct-Q8_0.gguf");
    }

    /** The OCI layout that holds each built image. */
    public Path layout() {
        return root.resolve("oci");
    }

    /** Holds the pinned commits of each repository. */
    public Path sources() {
        return root.resolve("sources");
    }

    /** Holds compiler caches, logs, and the digest that each tree was built to. */
    public Path builds() {
        return root.resolve("builds");
    }

    public Path scratch() {
        return root.resolve("scratch");
    }
}
