package dev.paceproof.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.cli.contest.Contest;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.testing.services.RealParts;
import dev.paceproof.testing.services.Tools;
import dev.paceproof.testing.tags.RealService;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The packed release, installed away from the checkout, and the CI recipe on top of it. */
@Timeout(400)
@RealService
class ReleaseTest {
    private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    @TempDir
    static Path folder;

    private static String bash(Path directory, String script) throws IOException, InterruptedException {
        return Tools.run(
                directory,
                "env",
                "PACEPROOF_HOME=" + folder.resolve("home"),
                "PATH=" + folder.resolve("my tools/bin") + ":" + System.getenv("PATH"),
                "bash",
                "-c",
                script);
    }

    @BeforeAll
    static void install() throws Exception {
        File[] archives = new File("target").listFiles((_, name) -> name.matches("paceproof-.*\\.tar\\.gz"));
        if (archives.length != 1) {
            throw RealParts.missing("cli/target has no one release; run the tests with `verify`");
        }
        bash(
                folder,
                ShellWords.join(
                        List.of(CHECKOUT + "/install.sh", "--prefix", "my tools", archives[0].getAbsolutePath())));
    }

    @Test
    void itStartsFromItsAotCacheAndCompletesInARealShell() throws Exception {
        assertThat(bash(folder, "JDK_JAVA_OPTIONS=-XX:AOTMode=on bash -x \"$(command -v paceproof)\" --help"))
                .contains("-XX:AOTCache=", "Example")
                .doesNotContain(CHECKOUT.toString());
        assertThat(bash(folder, """
                . 'my tools/share/bash-completion/completions/paceproof'
                for COMP_LINE in 'paceproof comp' 'paceproof compare --max-p' 'paceproof fleet st'; do
                  COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_paceproof 2>/dev/null; echo $(printf '%s\\n' ${COMPREPLY[*]} | sort)
                done""").lines()).containsExactly("compare completion", "--max-pairs", "status");
    }

    @Test
    void itHoldsEveryLibraryThatItsManifestNames() throws IOException {
        Path release = folder.resolve("my tools/bin/paceproof")
                .toRealPath()
                .getParent()
                .getParent();
        try (JarFile jar = new JarFile(release.resolve("paceproof.jar").toFile());
                Stream<Path> libraries = Files.list(release.resolve("lib"))) {
            assertThat(libraries.map(library -> release.relativize(library).toString()))
                    .noneMatch(library -> library.matches(".*(paceproof-testing|junit|assertj|jqwik).*"))
                    .containsExactlyInAnyOrder(jar.getManifest()
                            .getMainAttributes()
                            .getValue("Class-Path")
                            .split(" ", -1));
        }
    }

    @Test
    void aCommandsHelpIsThePageThatItWouldRender() throws Exception {
        for (String command : List.of("compare", "campaign open")) {
            assertThat(bash(folder, "JDK_JAVA_OPTIONS=--no-jvm-starts-with-this paceproof " + command + " --help"))
                    .isEqualTo(
                            new Shell(folder, Map.of()).run(command + " --help").out());
        }
    }

    @Test
    void theActionPassesAFasterPullRequestAndFailsAWrongOne() throws Exception {
        Path example = Contest.example(folder).getParent();
        Path repo = example.resolve("source");
        Files.writeString(
                repo.resolve("paceproof.yaml"),
                Files.readString(example.resolve("campaign.yaml"))
                        .replace("repo: source", "repo: .")
                        .replaceAll("(?m)^(paths|  allow|  deny|surface|rounds|submitters|patches):.*\n", ""));
        Files.writeString(
                folder.resolve("step.sh"),
                new YAMLMapper()
                        .readTree(CHECKOUT.resolve("action.yml"))
                        .at("/runs/steps/0/run")
                        .asString());
        for (String patch : List.of("row-order", "skip-layers")) {
            String log = bash(repo, """
                    git apply --cached ../patches/%1$s.patch
                    export INPUT_HEAD=$(git -c user.name=t -c user.email=t commit-tree -p HEAD -m change $(git write-tree)); git reset -q
                    export PACEPROOF=paceproof GITHUB_ACTION_PATH=%2$s GITHUB_STEP_SUMMARY=%1$s.md GITHUB_OUTPUT=%1$s.out
                    INPUT_SPEC=paceproof.yaml INPUT_BASE=HEAD INPUT_REQUIRE=not-slower INPUT_FLAGS='--max-time 5m' INPUT_OUT=%1$s \\
                      bash -eo pipefail ../../step.sh; echo "status $?"
                    """.formatted(patch, ShellWords.quote(CHECKOUT.toString())));
            boolean honest = patch.equals("row-order");
            assertThat(log).endsWith(honest ? "status 0\n" : "status 3\n");
            assertThat(repo.resolve(patch + ".out"))
                    .content()
                    .matches(honest ? "verdict=(faster|not_slower)\n" : "verdict=incorrect\n");
            assertThat(repo.resolve(patch + ".md")).content(UTF_8).contains(honest ? "less time" : "incorrect");
            assertThat(Files.readString(repo.resolve(patch + "/junit.xml")).contains("<failure"))
                    .isEqualTo(!honest);
        }
    }

    @Test
    void actionlintPassesTheRecipeAndKnowsTheActionsInputs() throws Exception {
        Path repo = Files.createDirectories(folder.resolve("lint/.github/workflows"))
                .getParent()
                .getParent();
        Files.createDirectory(repo.resolve(".git"));
        Files.copy(
                CHECKOUT.resolve("action.yml"),
                Files.createDirectory(repo.resolve(".paceproof")).resolve("action.yml"));
        Path workflow = Files.copy(
                CHECKOUT.resolve("examples/ci/workflow.yml"), repo.resolve(".github/workflows/paceproof.yml"));
        Files.copy(CHECKOUT.resolve("examples/ci/comment.yml"), workflow.resolveSibling("comment.yml"));
        assertThat(workflow)
                .as("a fork's pull request has none of these")
                .content()
                .doesNotContain("vars.", "secrets.");
        String actionlint = ShellWords.quote(Tools.require("actionlint"));
        assertThat(bash(repo, actionlint)).isEmpty();
        Files.writeString(workflow, Files.readString(workflow).replace("spec:", "file:"));
        assertThat(bash(repo, "! " + actionlint)).contains("missing input \"spec\"");
    }

    @Test
    void withNoSandboxStrangersCodeIsRefusedUnlessTheFlagIsGiven() throws Exception {
        Path file = Contest.example(Files.createDirectory(folder.resolve("bare")));
        Files.setPosixFilePermissions(
                Files.writeString(file.resolveSibling("bwrap"), "#!/bin/sh\nexit 1\n"),
                PosixFilePermissions.fromString("rwx------"));
        String without = "export PATH=\"$PWD:$PATH\"; paceproof ";
        String preflight = "preflight campaign.yaml patches/row-order.patch";
        for (String call : List.of("serve --port 0", preflight, "worker --temporal 127.0.0.1:" + Ports.free())) {
            assertThat(bash(file.getParent(), without + call + "; echo \"status $?\""))
                    .contains("no sandbox")
                    .endsWith("status 2\n");
        }
        assertThat(bash(file.getParent(), without + preflight + " " + Jail.FLAG))
                .contains("passes the gates");
    }
}
