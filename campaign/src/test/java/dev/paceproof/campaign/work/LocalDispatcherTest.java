package dev.paceproof.campaign.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalDispatcherTest {
    /** A judge that no release has stops the new trial before it launches anything. */
    @Test
    void aRoundThatCannotBeResumedStartsAnewUnderItsCampaignsJudge(@TempDir Path folder) throws IOException {
        Home home = new Home(folder.resolve("home"));
        Path file = Files.writeString(
                folder.resolve("spec.yaml"), "baseline: {command: 'a {port}'}\ncandidate: {command: 'b {port}'}\n");
        TrialSpec spec = new JobReader(Job.COMPARE).read(Settings.of(file), Map.of());
        Path stale = Files.createDirectories(folder.resolve("round/evidence/blocks"));
        List<String> notes = new ArrayList<>();
        Dispatcher dispatcher = new LocalDispatcher(home, Jail.none(home), InstantSource.system(), notes::add);

        assertThatThrownBy(() -> dispatcher.trial(
                        new Dispatcher.Ticket("round-1", "default", "Round 1"), spec, 99, folder.resolve("round")))
                .hasMessageContaining("needs version 99");
        assertThat(notes).singleElement().asString().startsWith("Round 1 starts anew.");
        assertThat(stale).doesNotExist();
    }
}
