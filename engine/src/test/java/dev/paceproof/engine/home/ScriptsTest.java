package dev.paceproof.engine.home;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.process.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of {@code ./paceproof} against a fake JDK and a fake Maven. */
class ScriptsTest {
    private record Outcome(int status, String out, String err) {}

    @TempDir
    Path folder;

    private Path checkout;
    private Path source;

    @BeforeEach
    void copyTheScripts() throws IOException {
        checkout = folder.resolve("my checkout");
        Files.createDirectories(checkout.resolve("scripts"));
        for (String script : List.of("paceproof", "scripts/toolchain.sh", "scripts/build.sh", "scripts/launch.sh")) {
            Files.copy(Path.of("..", script), checkout.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
        }
        source = Files.createDirectories(checkout.resolve("cli/src/main")).resolve("Main.java");
        for (Path file : List.of(source, checkout.resolve("pom.xml"), checkout.resolve("cli/pom.xml"))) {
            Files.createFile(file);
        }
        Fixtures.script(folder.resolve("jdk/bin/javac"), "");
        Fixtures.script(folder.resolve("jdk/bin/java"), "printf '%s\\n' \"$@\" \"home=$JAVA_HOME\" \"in=$PWD\"");
        Files.writeString(folder.resolve("jdk/release"), "JAVA_VERSION=\"25.0.1\"\n");
        Fixtures.script(folder.resolve("old/bin/javac"), "");
        Files.writeString(folder.resolve("old/release"), "JAVA_VERSION=\"17.0.25\"\n");
        maven("sleep 0.1; : > cli/target/paceproof.jar");
        Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/paceproof"));
    }

    private void maven(String then) throws IOException {
        Fixtures.script(folder.resolve("jdk/bin/mvn"), "echo \"built with $JAVA_HOME\"; " + then);
    }

    private Process start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder("./link", "two words", "*").directory(folder.toFile());
        builder.environment().put("PATH", folder + "/jdk/bin:" + System.getenv("PATH"));
        builder.environment().put("JAVA_HOME", folder + "/old");
        builder.environment().put("PACEPROOF_HOME", folder + "/state");
        return builder.start();
    }

    private static Outcome outcome(Process process) throws Exception {
        return new Outcome(
                process.waitFor(),
                process.inputReader().readAllAsString(),
                process.errorReader().readAllAsString());
    }

    private boolean builds() throws Exception {
        return outcome(start()).err().contains("built with");
    }

    @Test
    void buildsOnStandardErrorThenRunsInTheCallersFolderAndEnvironment() throws Exception {
        Outcome outcome = outcome(start());

        assertThat(outcome.err()).contains("built with " + folder + "/jdk");
        assertThat(outcome.out().lines())
                .noneMatch(line -> line.startsWith("built"))
                .contains(checkout.toRealPath() + "/cli/target/paceproof.jar")
                .endsWith("two words", "*", "home=" + folder + "/old", "in=" + folder.toRealPath());
    }

    @Test
    void buildsOnlyAfterAChangeOrARemoval() throws Exception {
        assertThat(List.of(builds(), builds())).containsExactly(true, false);

        Files.writeString(source, "changed");
        assertThat(List.of(builds(), builds())).containsExactly(true, false);

        Path stale = Files.createDirectories(checkout.resolve("cli/target/classes"));
        Files.delete(source);
        assertThat(List.of(builds(), builds())).containsExactly(true, false);
        assertThat(stale).doesNotExist();
    }

    @Test
    void aFailedBuildNeverRunsTheOldJar() throws Exception {
        assertThat(builds()).isTrue();
        Files.writeString(source, "broken");
        maven("exit 1");

        assertThat(List.of(outcome(start()), outcome(start())))
                .allMatch(outcome -> outcome.status() == 5 && outcome.out().isEmpty());
    }

    @Test
    void twoAtOnceBuildOnceDespiteADeadBuildersLock() throws Exception {
        Files.createSymbolicLink(
                Files.createDirectories(checkout.resolve("target")).resolve("build.lock"), Path.of("99999999"));
        assertThat(builds()).isTrue();
        Files.writeString(source, "changed");

        Process first = start();
        Process second = start();

        assertThat(List.of(outcome(first), outcome(second)))
                .allMatch(outcome -> outcome.status() == 0)
                .filteredOn(outcome -> outcome.err().contains("built with"))
                .hasSize(1);
    }
}
