package dev.paceproof.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.testing.services.RealParts;
import dev.paceproof.testing.services.Tools;
import dev.paceproof.testing.tags.RealService;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The wheel, built by pip and installed away from the checkout, on a PATH with no Java. */
@Timeout(600)
@RealService
class WheelTest {
    @TempDir
    Path folder;

    @Test
    void itRunsAJobFromPythonAndLoadsItsRows() throws Exception {
        File[] archives = new File("target").listFiles((_, name) -> name.matches("paceproof-.*\\.tar\\.gz"));
        if (archives.length != 1) {
            throw RealParts.missing("cli/target has no one release; run the tests with `verify`");
        }
        Tools.run(folder, "python3", "-m", "venv", "venv");
        Tools.run(
                folder,
                "env",
                "PACEPROOF_RELEASE=" + archives[0].getAbsolutePath(),
                "venv/bin/pip",
                "wheel",
                "--quiet",
                "--no-deps",
                "--wheel-dir",
                "dist",
                Path.of("..").toAbsolutePath().normalize().toString());
        File wheel = folder.resolve("dist").toFile().listFiles()[0];
        assertThat(wheel.length()).isLessThan(100_000_000);
        Tools.run(folder, "env", "venv/bin/pip", "install", "--quiet", "--no-index", wheel.toString());

        Files.createDirectory(folder.resolve("tools"));
        for (String program : List.of("bash", "sh", "cat", "cksum", "env", "find", "mkdir", "mv", "readlink", "rm")) {
            Files.createSymbolicLink(folder.resolve("tools/" + program), Path.of(Tools.require(program)));
        }
        Files.write(
                folder.resolve("prompts.csv"),
                "prompt\nПривет и расскажи длинную историю про маленького кота и большую собаку\n"
                        .getBytes(Charset.forName("windows-1251")));
        Files.writeString(folder.resolve("use.py"), """
        import subprocess, urllib.request
        import paceproof
        engine = "paceproof simulate --port {port} --speedup "
        run = paceproof.run("compare", baseline=engine + "4", candidate=engine + "8", quick=True, requests=4, output_tokens=16,
                            canary_repeats=1, sampling_prompts=0, coverage="off", min_scored_answers=4, progress=False)
        again = paceproof.load(run.directory)
        print(run.exit_status, again.verdict, len(again.pairs()), sorted({row["side"] for row in again.requests() if row["ttft_ms"] > 0}))
        try:
            paceproof.run("compare", "missing.yaml", progress=False)
        except paceproof.PaceproofError as error:
            print(error.exit_status, error)
        print(paceproof.run("bench", url="http://127.0.0.1:1", dataset="prompts.csv", dry_run=True, progress=False).result)
        print(subprocess.run(["paceproof", "keygen"], capture_output=True, text=True).stderr)
        server = subprocess.Popen(["paceproof", "serve", "--port", "0", "--allow-unsandboxed"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        try:
            address = next(word for line in server.stdout for word in line.split() if word.startswith("http://"))
            print("server", urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address.rstrip("/.,") + "/health").status)
        finally:
            server.terminate()
            server.wait()
        """);

        assertThat(Tools.run(
                        folder,
                        "env",
                        "-i",
                        "PATH=" + folder.resolve("venv/bin") + ":" + folder.resolve("tools"),
                        "LANG=C.UTF-8",
                        "PACEPROOF_HOME=" + folder.resolve("home"),
                        "PACEPROOF_LOCK=" + folder.resolve("lock"),
                        "python",
                        "use.py"))
                .contains(
                        "4 screened 1 ['baseline', 'candidate']",
                        "2 paceproof: ",
                        "missing.yaml",
                        "Привет",
                        "As an SS58 address, that is 5",
                        "server 200");
    }
}
