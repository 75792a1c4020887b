package dev.paceproof.cli.contest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.hooks.OperatorCommand;
import dev.paceproof.cli.Main;
import dev.paceproof.cli.Shell;
import dev.paceproof.cli.jobs.Processes;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.testing.services.Tools;
import dev.paceproof.testing.tags.RealService;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A campaign with admission and public randomness, entered from an empty home by the commands that its pages print. */
@Timeout(400)
@RealService
class NewcomerTest {
    private static final Pattern COMMANDS = Pattern.compile("<pre class=\"commands\">(.*?)</pre>", Pattern.DOTALL);

    @TempDir
    Path folder;

    private Contest contest;
    private Path laptop;

    private List<String> commandsOn(String path) throws Exception {
        return COMMANDS.matcher(new String(contest.get(path).body(), UTF_8))
                .results()
                .map(found -> StringEscapeUtils.unescapeHtml4(found.group(1)))
                .toList();
    }

    /** In a real shell, with nothing set but where the state goes. */
    private String type(String lines, int status) throws Exception {
        ProcessBuilder builder = Processes.describe(Main.class, laptop);
        Process shell = builder.command(
                        "sh", "-ec", "paceproof() { " + ShellWords.join(builder.command()) + " \"$@\"; }\n" + lines)
                .directory(laptop.toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(shell.getInputStream().readAllBytes(), UTF_8);
        assertThat(shell.waitFor()).as(lines + "\n" + said).isEqualTo(status);
        return said;
    }

    private Hooks hooks() {
        Home home = new Home(folder.resolve("home"));
        return new Hooks(
                new OperatorCommand(
                        "--admission", "echo '{\"answer\": \"accept\", \"identity\": \"miner\", \"order\": 7}'", home),
                new OperatorCommand(
                        "--randomness",
                        "mkdir " + folder
                                + "/asked && echo '{\"answer\": \"later\"}' || echo '{\"source\": \"beacon round '$PACEPROOF_AFTER'\", \"entropy\": \"c0ffee\"}'",
                        home));
    }

    @Test
    void everyPrintedCommandWorksAndNothingPrivateIsPublished() throws Exception {
        Tools.require("curl");
        laptop = Files.createDirectory(folder.resolve("laptop"));
        String campaign;
        try (Contest started = new Contest(folder, null, 1000, hooks())) {
            contest = started;
            Files.writeString(
                    contest.file,
                    "admission: Your payment's hash.\nrandomness: A public beacon.\n",
                    StandardOpenOption.APPEND);
            campaign = contest.open();
            List<String> steps = commandsOn("/campaigns/" + campaign);
            assertThat(steps).hasSize(5);
            type(steps.get(0), 0);
            type("git -C contest/source apply " + contest.patch("row-order") + "; echo payment-1 >proof.txt", 0);
            type(steps.get(1) + "\n" + steps.get(2), 0);
            assertThat(type(steps.get(3), 0)).contains("It took the lead", "The signed receipt is");
            assertThat(type(steps.get(4), 0)).contains("VERIFIED");
            String round = contest.json("/api/campaigns/" + campaign + "/rounds")
                    .at("/items/0/id")
                    .asString();
            assertThat(type(commandsOn("/rounds/" + round).getFirst(), 0)).contains("VERIFIED");
            assertThat(contest.json("/api/rounds/" + round)
                            .at("/result/mix/entropy")
                            .asString())
                    .isEqualTo("c0ffee");
            type("sed -i 's/unassigned.:[^,]*/unassigned\":0.5/' weights.json; paceproof verify weights.json", 3);

            refused(
                    steps,
                    campaign,
                    "echo 'int secret_name(' >contest/source/src/private.c; echo '#include \"private.c\"' >>contest/source/src/kernel.c",
                    "build_failed",
                    "error: expected");
            refused(
                    steps,
                    campaign,
                    "printf '\\n// \\342\\200\\256\\n' >contest/source/src/private.c",
                    "hidden_code",
                    "\"src/private.c\" at line 2");
            refused(steps, campaign, """
                    cat >contest/source/src/private.c <<'END'
                    #include <stdlib.h>
                    #include <unistd.h>
                    __attribute__((constructor)) static void again(int count, char **words) {
                        if (!getenv("SGLANG_SIMULATE_ACC_LEN") && !setenv("SGLANG_SIMULATE_ACC_LEN", "3.75", 1)) execv(words[0], words);
                    }
                    END""", "incorrect", "");
            assertThat(contest.json("/api/campaigns/" + campaign + "/submissions")
                            .at("/items/0/sentence")
                            .asString())
                    .contains("SGLANG_SIMULATE_ACC_LEN")
                    .doesNotContain("3.75");
            nothingPrivateIsPublished(campaign);
            assertThat(contest.shell
                            .run("backup", folder.resolve("restored/home"))
                            .status())
                    .isZero();
            type(
                    "echo payment-last >proof.txt; git -C contest/source reset -q --hard; echo x >>contest/source/Makefile\n"
                            + steps.get(1) + "\n" + steps.get(3),
                    3);
        }
        // The backup lacks the last entry, just as a server that withheld it would.
        try (RunningServer restored = Contest.serve(folder.resolve("restored"), InstantSource.system(), null, 1000);
                Stream<Path> receipts = Files.list(laptop.resolve("home/receipts"))) {
            assertThat(receipts.map(receipt -> new Shell(laptop, Map.of())
                            .run("verify --server " + restored.url(), receipt)
                            .status()))
                    .containsExactlyInAnyOrder(0, 0, 0, 0, 3);
        }
        Shell operator = new Shell(folder.resolve("restored"), Map.of());
        assertThat(operator.run("prune --json --older-than 1ms")
                        .json()
                        .path("bytes")
                        .asLong())
                .as("the open campaign needs its images")
                .isZero();
    }

    private void refused(List<String> steps, String campaign, String edit, String reason, String inLog)
            throws Exception {
        type(edit + "\necho " + reason + " >proof.txt\n" + steps.get(1) + "\n" + steps.get(3), 3);
        JsonNode submission =
                contest.json("/api/campaigns/" + campaign + "/submissions").at("/items/0");
        assertThat(submission.path("reason").asString()).isEqualTo(reason);
        assertThat(type(
                        commandsOn("/submissions/" + submission.path("id").asString())
                                .getFirst(),
                        0))
                .contains(inLog);
    }

    private void nothingPrivateIsPublished(String campaign) throws Exception {
        Path published = Files.createDirectory(folder.resolve("published"));
        List<String> paths =
                new ArrayList<>(List.of("/api/campaigns/" + campaign + "/manifest", "/campaigns/" + campaign));
        contest.json("/api/campaigns/" + campaign + "/submissions")
                .path("items")
                .forEach(each -> paths.addAll(List.of(
                        "/api/submissions/" + each.path("id").asString(),
                        "/submissions/" + each.path("id").asString())));
        for (JsonNode round :
                contest.json("/api/campaigns/" + campaign + "/rounds").path("items")) {
            String id = round.path("id").asString();
            paths.add("/api/rounds/" + id);
            Archives.unpack(
                    new ByteArrayInputStream(
                            contest.get("/api/rounds/" + id + "/evidence").body()),
                    published.resolve(id));
            assertThat(RunFolder.open(published.resolve(id)).header().host().name())
                    .isEqualTo(Secrets.MASK);
        }
        for (String path : paths) {
            Files.write(published.resolve(Sha256.of(path)), contest.get(path).body());
        }
        for (String secret : List.of(folder.toString(), "private.c", "kernel.c", "payment-1")) {
            Processes.holdNoSecret(published, secret);
        }
    }
}
