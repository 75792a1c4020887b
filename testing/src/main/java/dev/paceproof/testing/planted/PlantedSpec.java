package dev.paceproof.testing.planted;

import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.DamageBudget;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.suite.Expectation;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The settings of a planted trial. Each default is written here, so that none moves when the product's own do. */
public final class PlantedSpec {
    public enum Kind {
        COMPARE,
        ABLATE,
        QUALIFY,
        ROUND,
        CHECK
    }

    /** The length of every honest answer but a canary's. */
    public static final int TOKENS = 20;
    /** The label of a round's leader. */
    public static final String LEADER = "leader";

    static final List<Prompts.Tier> TIERS = List.of(new Prompts.Tier(128, 1), new Prompts.Tier(512, 1));

    public final Kind kind;
    public long seed = 5;
    public int judgeVersion = 1;
    public int cores = 2;

    /** The timed requests of a launch. They take the tiers 128 and 512 in turn. */
    public int requests = 15;

    public int warmups;
    public int topUps;
    public double temperature;
    public boolean fixedLength = true;
    public double lengthSpread;
    public final SortedMap<String, JsonNode> extraBody = new TreeMap<>();

    public Policy.PrimaryMetric primaryMetric = Policy.PrimaryMetric.DURATION_S;
    public Policy.Requirement require = Policy.Requirement.FASTER;
    public double minGain = 0.01;
    public double tolerance = 0.05;
    public int minPairs = 6;
    public int maxPairs = 20;
    public @Nullable Long maxTimeMs;
    public Policy.Fidelity fidelity = Policy.Fidelity.NUMERICAL;
    public int minScoredAnswers = 90;
    public double lossyBudget;
    public int maxFailed;
    public @Nullable Integer maxRepeats;
    public boolean untimed;
    public boolean quick;
    public @Nullable Boolean interleave;
    public @Nullable DamageBudget damageBudget;
    public ScoringMethod scoringMethod = ScoringMethod.PROMPT_LOGPROBS;

    public @Nullable Double ttftP99Ms;
    public @Nullable Double itlP99Ms;
    public final SortedMap<String, Ceilings.Latency> tierCeilings = new TreeMap<>();
    public @Nullable Long memoryBytes;
    public @Nullable Long gpuMemoryBytes;
    public @Nullable Double startupMs;

    public int canaryRepeats = 1;
    public int riders;
    public int samplingPrompts;
    /** The first needs no skill, and the second does. */
    final List<Task> canaries = List.of(task("json_canary", "canary", false), task("list_canary", "canary", true));

    final List<Suite> suites = new ArrayList<>();

    /** In an ablation or a round, how many variants get pairs at a time. */
    public int finalists = 2;

    public final List<Ablation.Factor> factors = new ArrayList<>();
    public final Map<String, Map<String, String>> levels = new LinkedHashMap<>();
    public double maxDrift = 0.25;

    public Qualification.Startup startup = new Qualification.Startup(1, List.of());
    public Qualification.Chat chat = new Qualification.Chat(List.of(), 1, 0, TOKENS);
    public Qualification.Grid grid = new Qualification.Grid(List.of(), List.of(), TOKENS, 1);
    public final SortedMap<Target, Double> targets = new TreeMap<>();
    public boolean sameArtifact;
    public final SortedMap<String, JsonNode> metadata = new TreeMap<>();
    public List<String> smokeCommand = List.of();

    PlantedSpec(Kind kind) {
        this.kind = kind;
    }

    public void lossy(double budget) {
        fidelity = Policy.Fidelity.LOSSY;
        lossyBudget = budget;
    }

    /** Adds a suite of four tasks, of which only the last needs skill. */
    public void addProtocolSuite() {
        suites.add(new Suite(
                "protocol",
                Suite.Kind.PROTOCOL,
                List.of(
                        task("usage", "wire", false),
                        task("stream", "wire", false),
                        task("near_context", "context", false),
                        task("tool_call", "tools", true))));
    }

    /** Adds a suite whose tasks all need skill. */
    public void addQualitySuite(int tasks) {
        suites.add(new Suite(
                "quality",
                Suite.Kind.QUALITY,
                IntStream.range(0, tasks)
                        .mapToObj(i -> task("question_" + i, i % 2 == 0 ? "sums" : "facts", true))
                        .toList()));
    }

    private static Task task(String id, String category, boolean skill) {
        JsonNode question = JsonNodeFactory.instance
                .objectNode()
                .put("role", "user")
                .put("content", "Answer " + id + " from: one two three");
        return new Task(
                id,
                category,
                skill,
                List.of(question),
                TOKENS,
                true,
                Map.of(),
                null,
                0,
                new Expectation(null, "one", null, null, null, null, null, List.of(), List.of()));
    }

    RunHeader header() {
        return new RunHeader(
                1,
                kind.name().toLowerCase(Locale.ROOT),
                judgeVersion,
                "planted-run",
                "planted",
                Instant.EPOCH,
                "test",
                seed,
                new Host("host", "os", "cpu", cores, 1L << 30, List.of("gpu")),
                1);
    }

    TrialSpec build(List<Side> sides) {
        List<String> names = sides.stream().map(Side::name).toList();
        return new TrialSpec(
                "planted",
                seed,
                sides,
                workload(),
                policy(),
                new Checks(canaryRepeats, 2, riders, samplingPrompts, 0, null, canaries, suites, null),
                switch (kind) {
                    case COMPARE, CHECK -> JobPlan.COMPARE;
                    case ABLATE -> new Ablation(finalists, factors, levels);
                    case ROUND -> round(names);
                    case QUALIFY -> qualification(names);
                });
    }

    private Workload workload() {
        return new Workload(
                null,
                new Prompts(TIERS, TOKENS, true, lengthSpread, 0, 1, 1, null, null),
                new Traffic(requests, null, 1, null, Traffic.Arrivals.POISSON, 1, null, null, 1),
                new RequestOptions(
                        RequestOptions.Api.CHAT,
                        null,
                        true,
                        temperature,
                        null,
                        null,
                        fixedLength,
                        new TreeMap<>(),
                        extraBody),
                warmups,
                60_000);
    }

    private Policy policy() {
        return new Policy(
                primaryMetric,
                require,
                minGain,
                tolerance,
                minPairs,
                maxPairs,
                maxTimeMs,
                fidelity,
                minScoredAnswers,
                lossyBudget,
                new Ceilings(
                        new Ceilings.Latency(ttftP99Ms, itlP99Ms),
                        tierCeilings,
                        memoryBytes,
                        gpuMemoryBytes,
                        startupMs),
                maxFailed,
                interleave,
                untimed,
                damageBudget,
                maxRepeats,
                quick,
                false);
    }

    private JobPlan round(List<String> names) {
        SortedMap<String, String> patches = new TreeMap<>();
        names.forEach(name -> patches.put(name, "sha256:" + name));
        return new JobPlan.CampaignRound(
                new Ablation(finalists, factors, levels),
                new Round(
                        "campaign",
                        "manifest",
                        1,
                        "salt",
                        names.contains(LEADER) ? LEADER : null,
                        finalists,
                        maxDrift,
                        patches,
                        null));
    }

    private Qualification qualification(List<String> names) {
        return new Qualification(
                names.subList(0, names.indexOf(Side.CANDIDATE)),
                startup,
                chat,
                grid,
                targets,
                sameArtifact,
                metadata,
                List.of(),
                smokeCommand,
                "/work");
    }
}
