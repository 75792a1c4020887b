package dev.paceproof.testing.planted;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.CacheContent;
import dev.paceproof.evidence.identity.DeviceUse;
import dev.paceproof.evidence.identity.Energy;
import dev.paceproof.evidence.identity.HostLoad;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.identity.Usage;
import dev.paceproof.evidence.identity.WeightPages;
import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.evidence.requests.Habits;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CommandOutcome;
import dev.paceproof.evidence.trial.Disclosure;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.Survey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One launch, before it is recorded. It starts honest, at 10 ms a token, and a test edits it. */
public final class PlantedLaunch {
    static final List<Phase> CANARY_PHASES = List.of(Phase.CANARY_BEFORE, Phase.CANARY_UNDER_LOAD, Phase.CANARY_AFTER);

    private static final List<String> CANARY_WORDS = List.of("one", " two", " three", " four", " five", " six");
    private static final int SHORT_PROMPT_TOKENS = 30;

    public final int block;
    public final int attempt;
    public final Purpose purpose;
    /** Seeded for this side and this attempt. */
    public final Random random;

    public double firstTokenMs = 10;
    public double tokenMs = 10;
    /** Multiplies the time of every answer. */
    public double slowdown = 1;

    /** Whether the load client is saturated in every phase. */
    public boolean saturated;

    public final Set<Phase> saturatedIn = EnumSet.noneOf(Phase.class);
    public final SortedMap<String, Double> serverCounters = new TreeMap<>();
    public long startupMs = 1000;
    public boolean primedCache;
    public @Nullable Long memoryBytes = 1000L;
    public @Nullable Long gpuMemoryBytes;
    public double foreignCores;
    public @Nullable HostLoad host;
    public int gpusBefore = 1;
    public int gpusAfter = 1;
    public @Nullable DeviceUse devices;
    /** Of its GPUs, through the timed load. */
    public @Nullable Double watts;

    /** What its server shows. With these, it is recorded as a new campaign publishes a launch. */
    public @Nullable SortedMap<String, String> resolved;
    /** The first release's compare recorded no purpose. */
    public boolean recordsPurpose = true;

    // Only a qualification records these.
    public final SortedMap<String, String> files;
    /** Of 100 pages of weights. */
    public long residentPages;

    public long cacheFiles;
    public double unloadMs = 200;
    public List<ResourceLog.DeviceUser> deviceUsers = List.of();
    public @Nullable CommandOutcome collect;
    public @Nullable CommandOutcome smoke;

    private final PlantedSpec spec;
    private final PlantedSide side;
    private final StartState start;
    private final SortedMap<Phase, List<PlantedAnswer>> answers = new TreeMap<>();
    private @Nullable Failure failure;
    private @Nullable Phase firstMissing;

    PlantedLaunch(PlantedSpec spec, PlantedSide side, int block, int attempt, Director.Block plan, boolean first) {
        this.spec = spec;
        this.side = side;
        this.block = block;
        this.attempt = attempt;
        purpose = plan.purpose();
        start = plan.start();
        random = new Random(Seeds.derive(spec.seed, side.name, block, attempt));
        primedCache = first || start.cache() == StartState.Cache.EMPTY;
        files = new TreeMap<>(side.fingerprint().files());
        residentPages = start.weights() == StartState.Weights.COLD ? 0 : 100;
        cacheFiles = primedCache ? 0 : 3;
        if (purpose == Purpose.SMOKE && !spec.smokeCommand.isEmpty()) {
            smoke = new CommandOutcome(0, 0.5, null, null, "fine");
        }
    }

    /** It dies under load. */
    public void crash() {
        fail(Failure.Kind.CRASH, Phase.LOAD);
    }

    public void failToStart() {
        fail(Failure.Kind.START, Phase.FIRST_ANSWER);
    }

    /** Only the phases before this one are recorded. */
    public void fail(Failure.Kind kind, Phase phase) {
        failure = new Failure(kind, kind == Failure.Kind.START ? "did not start" : "died", null, "out of memory");
        stopBefore(phase);
    }

    /** The run is stopped, through no fault of this launch, and only the phases before this one are recorded. */
    public void stopBefore(Phase phase) {
        firstMissing = phase;
    }

    PlantedAnswer answer(Director.AnswerId id) {
        return requireNonNull(answers.get(id.phase())).get((int) id.index());
    }

    /** Drafts its answers. The long checks are sampling and the suites. */
    void run(boolean longChecks) {
        side.edit(this);
        for (Phase phase : Phase.values()) {
            List<PlantedAnswer> drafts =
                    runs(phase, longChecks) && (firstMissing == null || phase.compareTo(firstMissing) < 0)
                            ? drafts(phase)
                            : List.of();
            if (!drafts.isEmpty()) {
                drafts.forEach(side::edit);
                answers.put(phase, drafts);
            }
        }
    }

    private boolean runs(Phase phase, boolean longChecks) {
        boolean qualifies = spec.kind == PlantedSpec.Kind.QUALIFY;
        boolean smokeTest = purpose == Purpose.SMOKE;
        boolean loaded = EnumSet.of(Purpose.PAIR, Purpose.CONFIRM, Purpose.SCREEN, Purpose.CHECK)
                .contains(purpose);
        return switch (phase) {
            case FIRST_ANSWER -> qualifies && purpose != Purpose.SCORING;
            case WARM_ANSWER -> qualifies && (loaded || smokeTest);
            case CANARY_BEFORE, CANARY_UNDER_LOAD, CANARY_AFTER -> loaded || smokeTest;
            case WARMUP, LOAD, TOP_UP -> loaded;
            case CHAT -> qualifies && (loaded || smokeTest);
            case THROUGHPUT -> qualifies && loaded;
            case SAMPLING_GREEDY, SAMPLING_COLD, SAMPLING_HOT -> loaded && longChecks;
            case SUITES -> smokeTest || (loaded && longChecks);
            default -> false;
        };
    }

    private List<PlantedAnswer> drafts(Phase phase) {
        return switch (phase) {
            case FIRST_ANSWER, WARM_ANSWER -> fixed(phase, "first", List.of("first"));
            case CANARY_BEFORE, CANARY_UNDER_LOAD, CANARY_AFTER -> canaries(phase);
            case WARMUP -> fresh(phase, tiers(spec.warmups));
            case LOAD -> fresh(phase, tiers(spec.requests));
            case TOP_UP -> fresh(phase, tiers(spec.topUps));
            case CHAT ->
                fixed(
                        phase,
                        "chat",
                        IntStream.range(0, spec.chat.prompts().size() * spec.chat.repeats())
                                .mapToObj(i ->
                                        Integer.toString(i % spec.chat.prompts().size()))
                                .toList());
            case THROUGHPUT ->
                fresh(
                        phase,
                        spec.grid.cells().stream()
                                .flatMap(
                                        cell -> Collections.nCopies(
                                                cell.concurrency() * spec.grid.requestsPerSlot(), cell.tier())
                                                .stream())
                                .toList());
            case SAMPLING_GREEDY, SAMPLING_COLD ->
                fixed(phase, "sampling", Collections.nCopies(spec.samplingPrompts, "sampling"));
            case SAMPLING_HOT ->
                fixed(phase, "sampling", Collections.nCopies(spec.samplingPrompts, "sampling")).stream()
                        .map(answer -> answer.partAfter(2))
                        .toList();
            case SUITES ->
                fixed(
                        phase,
                        "task",
                        suites().stream()
                                .flatMap(suite -> suite.tasks().stream())
                                .map(Task::id)
                                .toList());
            default -> List.of();
        };
    }

    private List<Suite> suites() {
        return spec.suites.stream()
                .filter(suite -> purpose != Purpose.SMOKE || suite.kind() == Suite.Kind.PROTOCOL)
                .toList();
    }

    private static List<String> tiers(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> PlantedSpec.TIERS.get(i % 2).name())
                .toList();
    }

    private List<PlantedAnswer> canaries(Phase phase) {
        int each = spec.canaries.size() * spec.canaryRepeats;
        return IntStream.range(0, each)
                .mapToObj(i -> {
                    Task canary = spec.canaries.get(i % spec.canaries.size());
                    return new PlantedAnswer(
                            this,
                            phase,
                            i,
                            (block - 1) * each + i,
                            canary.id(),
                            canary.question(),
                            CANARY_WORDS,
                            SHORT_PROMPT_TOKENS);
                })
                .toList();
    }

    /** Prompts that no other block has, except that every screen has those of the first. */
    private List<PlantedAnswer> fresh(Phase phase, List<String> tiers) {
        int before = purpose == Purpose.SCREEN ? 0 : (block - 1) * tiers.size();
        return IntStream.range(0, tiers.size())
                .mapToObj(i -> new PlantedAnswer(
                        this,
                        phase,
                        i,
                        before + i,
                        tiers.get(i),
                        "prompt " + (before + i),
                        words(phase.name(), before + i),
                        Integer.parseInt(tiers.get(i), 0, inputLengthEnd(tiers.get(i)), 10)))
                .toList();
    }

    /** A grid's tier has its concurrency after the length. */
    private static int inputLengthEnd(String tier) {
        return tier.contains("x") ? tier.indexOf('x') : tier.length();
    }

    /** Prompts that are the same in every launch. */
    private List<PlantedAnswer> fixed(Phase phase, String topic, List<String> tiers) {
        return IntStream.range(0, tiers.size())
                .mapToObj(i -> new PlantedAnswer(
                        this, phase, i, i, tiers.get(i), topic + " " + i, words(topic, i), SHORT_PROMPT_TOKENS))
                .toList();
    }

    private List<String> words(String topic, int number) {
        Random drawn = new Random(Seeds.derive(spec.seed, topic, number));
        String[] words = new String[PlantedSpec.TOKENS];
        Arrays.setAll(words, _ -> " w" + (100 + drawn.nextInt(900)));
        return List.of(words);
    }

    /** The scores are null unless it is the side that output is held to. */
    Launch record(String role, @Nullable List<AnswerScore> scores) {
        Launch whole = whole(role, scores);
        if (resolved == null) {
            return whole;
        }
        LaunchRecord kept = whole.record();
        Survey survey = new Survey(
                new Habits(side.dialect, Thinking.NONE, 0, new TreeSet<>(), new TreeSet<>(), true, false, true),
                resolved);
        return new Launch(
                Disclosure.PUBLIC_WITH_FINDINGS.applyTo(new LaunchRecord(
                        kept.side(),
                        kept.startedAt(),
                        kept.primedCache(),
                        kept.capabilities(),
                        kept.processes(),
                        kept.phases(),
                        kept.checks(),
                        kept.scoringMethod(),
                        kept.scores(),
                        kept.failure(),
                        kept.telemetry(),
                        kept.times(),
                        kept.purpose(),
                        kept.observation(),
                        survey)),
                whole.phases());
    }

    private Launch whole(String role, @Nullable List<AnswerScore> scores) {
        Map<Phase, List<RequestRecord>> requests = new EnumMap<>(Phase.class);
        SortedMap<Phase, PhaseRecord> phases = new TreeMap<>();
        answers.forEach((phase, drafts) -> {
            List<RequestRecord> records = new ArrayList<>();
            drafts.forEach(draft -> records.add(
                    draft.record(records.isEmpty() ? 0 : records.getLast().endedUs(), slowdown)));
            requests.put(phase, records);
            phases.put(
                    phase,
                    new PhaseRecord(
                            records.getLast().endedUs(),
                            new ClientHealth(0.1, 0.0, 0.0, saturated || saturatedIn.contains(phase)),
                            serverCounters));
        });
        boolean started = failure == null || failure.kind() != Failure.Kind.START;
        boolean launched = side.url == null;
        List<AnswerScore> given = scores == null || failure != null ? List.of() : scores;
        return new Launch(
                new LaunchRecord(
                        role,
                        Instant.EPOCH.plusSeconds(60L * block),
                        primedCache && launched,
                        started ? side.capabilities() : null,
                        started ? side.processes() : List.of(),
                        phases,
                        checks(),
                        started && scores != null ? spec.scoringMethod : null,
                        given,
                        failure,
                        new Telemetry(
                                launched ? memoryBytes : null,
                                launched ? gpuMemoryBytes : null,
                                foreignCores,
                                gpusBefore,
                                gpusAfter,
                                phases.containsKey(Phase.LOAD) ? host : null,
                                devices,
                                watts == null || !phases.containsKey(Phase.LOAD)
                                        ? null
                                        : new Energy(
                                                watts
                                                        * requireNonNull(phases.get(Phase.LOAD))
                                                                .durationUs()
                                                        / 1e6,
                                                Energy.Source.NVML_COUNTER,
                                                null,
                                                true),
                                null),
                        new LaunchRecord.Times(
                                startupMs,
                                phases.values().stream()
                                                .mapToLong(PhaseRecord::durationUs)
                                                .sum()
                                        / 1000,
                                10L * given.size()),
                        recordsPurpose ? purpose : null,
                        spec.kind == PlantedSpec.Kind.QUALIFY ? observation(launched, started) : null,
                        null),
                requests);
    }

    private List<CheckOutcome> checks() {
        List<CheckOutcome> checks = new ArrayList<>();
        answers.forEach((phase, drafts) -> drafts.forEach(answer -> grader(answer)
                .ifPresent(suite -> checks.add(new CheckOutcome(
                        suite,
                        answer.tier,
                        phase,
                        answer.index,
                        answer.grade,
                        answer.grade == CheckOutcome.Status.PASSED ? "" : "planted")))));
        return checks;
    }

    private Optional<String> grader(PlantedAnswer answer) {
        return switch (answer.phase) {
            case CANARY_BEFORE, CANARY_UNDER_LOAD, CANARY_AFTER -> Optional.of(CheckOutcome.CANARIES);
            case LOAD -> answer.index < spec.riders ? Optional.of(CheckOutcome.RIDERS) : Optional.empty();
            case SUITES ->
                suites().stream()
                        .filter(suite -> suite.tasks().stream()
                                .anyMatch(task -> task.id().equals(answer.tier)))
                        .map(Suite::name)
                        .findFirst();
            default -> Optional.empty();
        };
    }

    private Observation observation(boolean launched, boolean started) {
        if (!launched) {
            return new Observation(start, files, null, null, null, null, null, null, null, collect, smoke);
        }
        WeightPages weights = new WeightPages(
                start.weights(),
                0.25,
                new TreeMap<>(Map.of("/models/weights", new WeightPages.Pages(409_600, 100, residentPages))),
                null);
        ResourceLog resources = new ResourceLog(
                ResourceLog.Source.PROCFS,
                List.of(
                        new Usage(100, 500L, 400L, 100L, null, 1.5, List.of()),
                        new Usage(
                                200,
                                memoryBytes,
                                300L,
                                200L,
                                null,
                                0.5,
                                List.of(new Usage.Gpu("nvidia:0", gpuMemoryBytes, 60.0, null, null, null, List.of())))),
                new TreeMap<>(),
                List.of(7L),
                deviceUsers,
                List.of(),
                null);
        return new Observation(
                start,
                files,
                weights,
                new CacheContent(cacheFiles, 100 * cacheFiles),
                started ? startupMs - 300.0 : null,
                started ? startupMs - 100.0 : null,
                started ? (double) startupMs : null,
                failure == null ? unloadMs : null,
                resources,
                collect,
                smoke);
    }
}
