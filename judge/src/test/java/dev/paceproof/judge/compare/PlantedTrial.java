package dev.paceproof.judge.compare;

import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.CompareResult;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Makes a trial's evidence in memory, block by block as the judge asks, from two planted sides. */
final class PlantedTrial {
    private static final int REQUESTS = 15;

    final PlantedSide baseline = new PlantedSide();
    final PlantedSide candidate = new PlantedSide();
    ScoringMethod method = ScoringMethod.PROMPT_LOGPROBS;
    Consumer<Integer> beforeBlock = _ -> {};
    TrialEvidence evidence;

    /** Settings are pairs of a dotted key and its value. */
    PlantedTrial(String... settings) {
        Settings given = Settings.of(null);
        given.override("engine.command", "test", "engine --port {port}");
        given.override("checks.sampling_prompts", "test", 0);
        for (int i = 0; i < settings.length; i += 2) {
            given.override(settings[i], "test", settings[i + 1]);
        }
        Host host = new Host("host", "os", "cpu", 2, 1L << 30, List.of("gpu"));
        evidence = new TrialEvidence(
                "/run",
                new RunHeader(1, "compare", 1, "id", "test", Instant.EPOCH, "test", 5, host),
                new JobReader(Job.COMPARE).read(given, Map.of()),
                new TrialIdentity(new TreeMap<>(), null, new TreeMap<>()),
                List.of(),
                null);
    }

    CompareResult run() {
        for (int block = 1; Judgement.of(evidence).step() != Judgement.Step.STOP; block++) {
            addBlock(block, true);
        }
        return end(Ending.Reason.JUDGED);
    }

    CompareResult end(Ending.Reason reason) {
        return Judgement.of(evidence.endedBy(new Ending(reason, "It ended.", 1000)))
                .result();
    }

    /** As in a real trial, a launch of the baseline scores only what came before it. */
    void addBlock(int block, boolean closed) {
        beforeBlock.accept(block);
        Judgement judgement = Judgement.of(evidence);
        List<AnswerScore> scores = judgement.sample().unscored().stream()
                .map(pair -> new AnswerScore(
                        pair.block(),
                        pair.phase(),
                        pair.baseline().index(),
                        scored(baseline, pair),
                        scored(candidate, pair)))
                .toList();
        boolean paired = judgement.step() != Judgement.Step.SCORE;
        List<Launch> launches = new ArrayList<>(List.of(launch(Side.BASELINE, baseline, block, scores)));
        if (paired) {
            launches.add(launch(Side.CANDIDATE, candidate, block, List.of()));
        }
        BlockRecord closing =
                new BlockRecord(paired, launches.stream().map(Launch::side).toList(), 1, block);
        evidence = evidence.with(new Attempt(block, 1, closed ? closing : null, launches));
    }

    private static AnswerScore.Scored scored(PlantedSide side, AnswerPair pair) {
        int answer = number(pair.block(), (int) pair.baseline().index());
        return new AnswerScore.Scored(
                side.margins.apply(answer), side.words(answer).size(), List.of());
    }

    private static int number(int block, int index) {
        return (block - 1) * REQUESTS + index;
    }

    private Launch launch(String name, PlantedSide side, int block, List<AnswerScore> scores) {
        return launch(name, side, block, scores, null);
    }

    /** Launches that are given the same block have the same prompts. */
    Launch launch(String name, PlantedSide side, int block, List<AnswerScore> scores, Purpose purpose) {
        Map<Phase, List<RequestRecord>> requests = new EnumMap<>(Phase.class);
        List<CheckOutcome> checks = new ArrayList<>();
        List<RequestRecord> tasks = new ArrayList<>();
        for (Suite suite : evidence.spec().checks().suites()) {
            for (Task task : suite.tasks()) {
                CheckOutcome.Status status = side.suite.apply(tasks.size());
                checks.add(new CheckOutcome(suite.name(), task.id(), Phase.SUITES, tasks.size(), status, "planted"));
                tasks.add(side.answer(tasks.size(), task.id(), task.question(), List.of(status.name()), null));
            }
        }
        requests.put(Phase.SUITES, tasks);
        requests.put(
                Phase.LOAD,
                IntStream.range(0, REQUESTS)
                        .mapToObj(i -> side.answer(
                                i,
                                i % 2 == 0 ? "128" : "512",
                                "prompt " + number(block, i),
                                side.words(number(block, i)),
                                null))
                        .toList());
        for (Phase phase : List.of(Phase.CANARY_BEFORE, Phase.CANARY_AFTER)) {
            List<RequestRecord> answers = new ArrayList<>();
            for (String id : List.of("json_canary", "list_canary")) {
                checks.add(new CheckOutcome(
                        CheckOutcome.CANARIES,
                        id,
                        phase,
                        answers.size(),
                        side.canaryRight ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED,
                        ""));
                answers.add(side.answer(answers.size(), id, id, side.canary.apply(phase), side.canaryChoices));
            }
            requests.put(phase, answers);
        }
        SortedMap<Phase, PhaseRecord> phases = new TreeMap<>();
        requests.forEach((phase, answers) -> phases.put(
                phase,
                new PhaseRecord(
                        answers.stream().mapToLong(RequestRecord::endedUs).sum(),
                        new ClientHealth(0.1, 0.0, 0.0, side.saturated),
                        new TreeMap<>())));
        return new Launch(
                new LaunchRecord(
                        name,
                        Instant.EPOCH,
                        block == 1,
                        new Capabilities(side.dialect, "1", "model", null, true, true, true, false),
                        List.of(),
                        phases,
                        checks,
                        name.equals(Side.BASELINE) ? method : null,
                        scores,
                        side.failure,
                        side.telemetry,
                        new LaunchRecord.Times(side.startupMs, 0, 0),
                        purpose,
                        null),
                requests);
    }
}
