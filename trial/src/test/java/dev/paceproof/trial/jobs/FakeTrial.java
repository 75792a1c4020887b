package dev.paceproof.trial.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Verification;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import dev.paceproof.trial.loop.Progress;
import dev.paceproof.trial.planners.BlockPlanners;
import dev.paceproof.trial.runs.RunIndex;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The product's own {@link Trials} on a {@link FakeMachine}, with its evidence in a real folder. */
final class FakeTrial implements Progress {
    static final String FAST = "fast";
    static final String SLOW = "slow";

    final PlantedTrial planted;
    final FakeMachine machine;
    final List<String> notes = new ArrayList<>();
    Trials trials;
    private RuleSets versions;
    private final Path home;
    Path specFile;
    RunFolder folder;

    /** Each job's challenger takes half the baseline's time, unless a test plants more. */
    FakeTrial(Job job, Path home) {
        planted = switch (job) {
            case COMPARE -> PlantedTrial.compare();
            case ABLATE -> PlantedTrial.ablation();
            case ROUND -> PlantedTrial.round();
            case QUALIFY -> PlantedTrial.qualification(Side.BASELINE);
            case TRY, BISECT, TUNE -> throw new IllegalArgumentException("A search has no fixed challenger.");
        };
        if (job == Job.ABLATE || job == Job.ROUND) {
            planted.add(SLOW).takes(1.5).build = SLOW;
            planted.add(FAST);
        }
        challenger().takes(0.5).build = FAST;
        planted.spec.minPairs = 4;
        planted.spec.minScoredAnswers = 12;
        planted.spec.finalists = 1;
        machine = new FakeMachine(planted);
        this.home = home;
        install(new RuleSets(List.of(RuleSets.JUDGE_1)));
    }

    /** From now on, the trials are those of a release that has these versions of the judge. */
    void install(RuleSets release) {
        versions = release;
        trials = new Trials(
                machine,
                release,
                new Home(home),
                new RunIndex(home.resolve("runs")),
                InstantSource.fixed(Instant.EPOCH),
                this,
                false);
    }

    PlantedSide challenger() {
        return planted.sides().getLast();
    }

    TrialSpec spec() {
        return planted.start().spec();
    }

    TrialEvidence run() throws InterruptedException {
        return trials.run(spec(), specFile, null, "test", started -> folder = started)
                .evidence();
    }

    TrialEvidence resume() throws InterruptedException {
        machine.hook = _ -> {};
        return trials.resume(folder, false, _ -> spec()).evidence();
    }

    /** As the command does, which also reopens a run. */
    TrialEvidence resume(BudgetChange change) throws InterruptedException {
        machine.hook = _ -> {};
        return trials.resume(folder, change, false, _ -> spec()).evidence();
    }

    /** What `verify` finds wrong. */
    List<String> problems() {
        return Verification.of(
                        folder,
                        intact -> BlockPlanners.of(new TrialFiles(intact).read(), versions)
                                .result()
                                .asRecord())
                .problems();
    }

    /** Runs until the first such step, and is killed there. */
    void killAt(Predicate<FakeMachine.Step> where) {
        machine.hook = step -> {
            if (where.test(step)) {
                throw new InterruptedException();
            }
        };
        assertThatThrownBy(this::run).isInstanceOf(InterruptedException.class);
    }

    /** The sealed result, once it is seen to be what the files give when they are read afresh. */
    JsonNode result() {
        JsonNode result = folder.read(RunFolder.RESULT, JsonNode.class);
        assertThat(folder.finished()).isTrue();
        assertThat(folder.seals().problems()).isEmpty();
        assertThat(folder.seals().unsealed("blocks")).isEmpty();
        assertThat(Json.MAPPER.readTree(Json.pretty(BlockPlanners.of(new TrialFiles(folder).read(), versions)
                        .result())))
                .isEqualTo(result);
        return result;
    }

    /** Whether the job gave its challenger the win. */
    boolean won() {
        JsonNode result = result();
        return switch (Job.of(spec())) {
            case COMPARE, QUALIFY, TRY, BISECT, TUNE -> verdict().equals("faster");
            case ABLATE -> result.path("winner").asString("").equals(FAST);
            case ROUND -> result.path("leader").asString("").equals(FAST);
        };
    }

    String verdict() {
        return result().required("verdict").asString();
    }

    /** Each launch so far, as "block.attempt side". */
    List<String> launches() {
        return machine.launches.stream()
                .map(launch -> launch.plan().block() + "." + launch.plan().attempt() + " "
                        + launch.side().name())
                .toList();
    }

    @Override
    public void doing(String activity) {}

    @Override
    public void note(String line) {
        notes.add(line);
    }
}
