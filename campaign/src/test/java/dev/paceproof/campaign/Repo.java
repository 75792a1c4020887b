package dev.paceproof.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.home.Home;
import dev.paceproof.testing.services.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A real repository with a campaign's file beside it, in which a test makes real patches. */
public record Repo(Path folder) {
    public static Repo create(Path folder, String moreSpec) throws IOException, InterruptedException {
        Tools.require("git");
        Repo repo = new Repo(folder);
        Files.createDirectories(folder.resolve("repo"));
        repo.sh("""
                mkdir -p src/tests; seq 1 30 | sed 's/.*/int v& = &;/' > src/a.c; printf 'x = 7 // 2\\ny = 1\\n' > src/b.py; printf 'one\\r\\ntwo\\r\\n' > src/dos.txt
                printf 'last' > src/open.txt; seq 100 140 > src/tests/t.txt; echo read > README; echo old > "src/$(printf 'caf\\303\\251 x').c"
                printf 'a\\0b' > src/blob.bin; ln -s a.c src/link; echo '* text=auto' > .gitattributes; git init -q; git -c core.autocrlf=false add .
                git update-index --cacheinfo 100644,$(git hash-object -w --no-filters src/dos.txt),src/dos.txt; git commit -qm base; echo '* -text' > .git/info/attributes
                """);
        Files.writeString(repo.file(), """
                source: {repo: repo}
                engine: {command: "./engine {port}"}
                paths: {allow: ["src/**"], deny: ["src/tests/**"]}
                """ + moreSpec);
        return repo;
    }

    public Path file() {
        return folder.resolve("campaign.yaml");
    }

    public Home home() {
        return new Home(folder.resolve("home"));
    }

    /** What the script prints, after which the repository is as it was. */
    public byte[] patch(String script) throws IOException, InterruptedException {
        return sh("base=$(git rev-parse HEAD); (" + script + "); git reset -q --hard $base; git clean -qfd");
    }

    private byte[] sh(String script) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", script)
                .directory(folder.resolve("repo").toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment()
                .putAll(Map.of(
                        "GIT_CONFIG_GLOBAL",
                        "/dev/null",
                        "GIT_AUTHOR_NAME",
                        "t",
                        "GIT_COMMITTER_NAME",
                        "t",
                        "EMAIL",
                        "t@example.org"));
        Process process = builder.start();
        byte[] out = process.getInputStream().readAllBytes();
        assertThat(process.waitFor()).isZero();
        return out;
    }
}
