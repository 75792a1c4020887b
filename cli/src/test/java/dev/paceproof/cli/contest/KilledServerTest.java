package dev.paceproof.cli.contest;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.gates.PatchGates;
import dev.paceproof.campaign.intake.Intake;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.cli.jobs.Processes;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.testing.tags.RealService;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A real server process gets KILL after each stage, in the middle of a build, and in the middle of a round. */
@Timeout(400)
@RealService
class KilledServerTest {
    @TempDir
    Path folder;

    private Process server;

    /** A server whose clock never answers again once there is a new event, so that it stands still in that stage. */
    static final class Stalling {
        public static void main(String[] arguments) throws Exception {
            Path folder = Path.of(arguments[0]);
            int before = stages(folder).size();
            Contest.serve(
                            folder,
                            () -> {
                                while (stages(folder).size() > before) {
                                    LockSupport.park();
                                }
                                return Instant.now();
                            },
                            null,
                            1000)
                    .awaitStop();
        }
    }

    private static List<String> stages(Path folder) {
        try (Connection connection =
                        DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("home/server/paceproof.db"));
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT stage FROM events ORDER BY number")) {
            List<String> stages = new ArrayList<>();
            while (rows.next()) {
                stages.add(rows.getString(1));
            }
            return stages;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sandboxes name the test's folder among their mounts, and outlast nothing that is in them. */
    private List<ProcessHandle> confined() {
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    String line = SystemText.ofFile("/proc/" + process.pid() + "/cmdline");
                    return line.contains("bwrap") && line.contains(folder.toString());
                })
                .toList();
    }

    private void await(BooleanSupplier condition) throws Exception {
        while (!condition.getAsBoolean()) {
            assertThat(server.isAlive())
                    .as(Files.readString(folder.resolve("first.log")))
                    .isTrue();
            Thread.sleep(20);
        }
    }

    private void killWhen(BooleanSupplier condition) throws Exception {
        server = Processes.start(Stalling.class, folder, folder.toString());
        await(condition);
        server.destroyForcibly().waitFor();
        for (int waited = 0; !confined().isEmpty(); waited++) {
            assertThat(waited).as("a build or an engine is left running").isLessThan(600);
            Thread.sleep(100);
        }
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.destroyForcibly();
        }
    }

    @Test
    void nothingIsLostDoubledOrLeftRunning() throws Exception {
        byte[] patch;
        String campaignId;
        try (Contest contest = new Contest(folder, null, 1000)) {
            Files.writeString(
                    contest.file, Files.readString(contest.file).replace("command: make", "command: sleep 1; make"));
            campaignId = contest.open();
            patch = Files.readAllBytes(contest.patch("row-order"));
        }
        String id;
        try (Installation stopped = Installation.open(new Home(folder.resolve("home")), InstantSource.system())) {
            SigningKey key = SigningKey.generate();
            Intake intake = new Intake(stopped.storage());
            id = intake.commit(
                            campaignId,
                            Commitment.sign(
                                    key,
                                    campaignId,
                                    stopped.storage()
                                            .database()
                                            .read(tables -> tables.campaigns().get(campaignId))
                                            .manifestHash(),
                                    PatchGates.hash(patch),
                                    ""),
                            "")
                    .id();
            intake.upload(
                    id, (place, _, _) -> Files.write(place, patch), key.sign(Commitment.uploadMessage(id, patch)));
        }
        List<String> twelve = Stage.TWELVE.stream().map(Stage::name).toList();

        for (Stage next : Stage.TWELVE.subList(1, 12)) {
            if (next == Stage.IMAGE_PUSHED || next == Stage.SCORED) {
                killWhen(() -> !confined().isEmpty() && (next != Stage.SCORED || reachedFinals()));
                assertThat(stages(folder)).isEqualTo(twelve.subList(0, Stage.TWELVE.indexOf(next)));
            }
            killWhen(() -> stages(folder).size() > Stage.TWELVE.indexOf(next));
            assertThat(stages(folder)).isEqualTo(twelve.subList(0, Stage.TWELVE.indexOf(next) + 1));
        }

        try (Contest contest = new Contest(folder, null, 1000)) {
            assertThat(contest.json("/api/campaigns/" + campaignId)
                            .path("leader_id")
                            .asString())
                    .isEqualTo(id);
            JsonNode rounds = contest.json("/api/campaigns/" + campaignId + "/rounds");
            assertThat(rounds.path("total").asInt()).isOne();
            assertThat(contest.shell
                            .run(
                                    "verify",
                                    Files.write(
                                            folder.resolve("r.zip"),
                                            contest.get("/api/rounds/"
                                                            + rounds.at("/items/0/id")
                                                                    .asString() + "/evidence")
                                                    .body()))
                            .status())
                    .isZero();
        }
    }

    private boolean reachedFinals() {
        return Stream.of(requireNonNullElse(
                        folder.resolve("home/server/rounds").toFile().listFiles(), new File[0]))
                .anyMatch(round -> new File(round, "evidence/blocks/005").exists());
    }
}
