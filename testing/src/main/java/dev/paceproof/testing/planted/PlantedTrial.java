package dev.paceproof.testing.planted;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a trial's evidence block by block, as a {@link Director} asks, from any number of planted sides.
 *
 * <p>A test sets {@link #spec}, plants faults in the sides, and calls {@link #run}. As in a real trial, the sides of a
 * block get the same prompts, all screens share theirs, and the long checks run in a side's screen or its second pair.
 * Unlike a real one, a launch of the baseline scores only the answers of earlier blocks.
 */
public final class PlantedTrial {
    private static final int MOST_BLOCKS = 200;

    public final PlantedSpec spec;

    private record Place(String side, int block) {}

    /** The first is the side that output is held to. */
    private final List<PlantedSide> sides = new ArrayList<>();

    private final Map<Place, PlantedLaunch> launches = new HashMap<>();
    private final List<String> steps = new ArrayList<>();
    private final Set<Integer> toCutShort = new HashSet<>();
    private int blockLimit = MOST_BLOCKS;
    private boolean wrapsUp;
    private Ending.@Nullable Reason reasonAtLimit;
    private long elapsedMs;

    private PlantedTrial(PlantedSpec.Kind kind, String... names) {
        spec = new PlantedSpec(kind);
        Stream.of(names).forEach(this::add);
    }

    public static PlantedTrial compare() {
        return new PlantedTrial(PlantedSpec.Kind.COMPARE, Side.BASELINE, Side.CANDIDATE);
    }

    /** {@link #add} gives it its variants. */
    public static PlantedTrial ablation() {
        return new PlantedTrial(PlantedSpec.Kind.ABLATE, Side.BASELINE);
    }

    /** {@link #add} gives it its challengers, and its leader under {@link PlantedSpec#LEADER}. */
    public static PlantedTrial round() {
        return new PlantedTrial(PlantedSpec.Kind.ROUND, Side.BASELINE);
    }

    /** A side that is added later is the shipped build. */
    public static PlantedTrial qualification(String... references) {
        PlantedTrial trial = new PlantedTrial(PlantedSpec.Kind.QUALIFY, references);
        trial.add(Side.CANDIDATE);
        return trial;
    }

    /** For {@link #checkOf}. The baseline is the server of which a reference is saved. */
    public static PlantedTrial check() {
        PlantedTrial trial = new PlantedTrial(PlantedSpec.Kind.CHECK, Side.BASELINE, Side.CANDIDATE);
        trial.sides.forEach(side -> side.url = "http://" + side.name + ".invalid");
        return trial;
    }

    public PlantedSide add(String name) {
        sides.add(new PlantedSide(name));
        return sides.getLast();
    }

    public PlantedSide side(String name) {
        return sides.stream().filter(side -> side.name.equals(name)).findFirst().orElseThrow();
    }

    /** The side that output is held to, whatever its name. */
    public PlantedSide baseline() {
        return sides.getFirst();
    }

    public PlantedSide candidate() {
        return side(Side.CANDIDATE);
    }

    public List<PlantedSide> sides() {
        return List.copyOf(sides);
    }

    /** The first attempt at this block is never closed. */
    public void cutShort(int block) {
        toCutShort.add(block);
    }

    /** The run ends after this many attempts at blocks, unless the judge ends it sooner. */
    public void endAfter(int attempts, Ending.Reason reason) {
        blockLimit = attempts;
        reasonAtLimit = reason;
    }

    /** The same, but what {@link Director#wrapUp} asks for still runs. */
    public void wrapUpAfter(int attempts, Ending.Reason reason) {
        endAfter(attempts, reason);
        wrapsUp = true;
    }

    /** The run is stopped after this many attempts at blocks, and has no ending. */
    public void leaveUnfinishedAfter(int attempts) {
        blockLimit = attempts;
        reasonAtLimit = null;
    }

    /** What the judge asked for in {@link #run}, a line for each attempt at a block. */
    public List<String> steps() {
        return List.copyOf(steps);
    }

    /** The evidence before the first block. */
    public TrialEvidence start() {
        SortedMap<String, Fingerprint> fingerprints = new TreeMap<>();
        sides.forEach(side -> fingerprints.put(side.name, side.fingerprint()));
        return evidence(
                sides.stream()
                        .map(side -> side.spec(side.name, spec.kind == PlantedSpec.Kind.ROUND))
                        .toList(),
                fingerprints);
    }

    private TrialEvidence evidence(List<Side> specified, SortedMap<String, Fingerprint> fingerprints) {
        return new TrialEvidence(
                "/run",
                spec.header(),
                spec.build(specified),
                new TrialIdentity(fingerprints, null, new TreeMap<>()),
                List.of(),
                null);
    }

    /** Call it once. */
    public TrialEvidence run(Director director) {
        TrialEvidence evidence = start();
        while (evidence.attempts().size() < MOST_BLOCKS) {
            Optional<Director.Block> next = director.next(evidence);
            if (next.isEmpty()) {
                return end(evidence, Ending.Reason.JUDGED);
            }
            if (evidence.attempts().size() >= blockLimit) {
                next = wrapsUp ? director.wrapUp(evidence) : Optional.empty();
            }
            if (next.isEmpty()) {
                return reasonAtLimit == null ? evidence : end(evidence, reasonAtLimit);
            }
            evidence = evidence.with(attempt(evidence, next.get(), director));
        }
        throw new IllegalStateException("The judge still asks for more after these blocks: " + steps);
    }

    /** One launch, for a test in which the product's own loop plans the blocks. {@link #record} gives its evidence. */
    public PlantedLaunch launch(String side, int block, int attempt, Director.Block plan, boolean longChecks) {
        boolean first =
                launches.keySet().stream().noneMatch(place -> place.side().equals(side));
        PlantedLaunch launch = new PlantedLaunch(spec, side(side), block, attempt, plan, first);
        launch.run(longChecks);
        launches.put(new Place(side, block), launch);
        return launch;
    }

    /** The scores count only for the side that output is held to. */
    public Launch record(String side, PlantedLaunch launch, List<AnswerScore> scores) {
        return launch.record(side, side.equals(baseline().name) ? List.copyOf(scores) : null);
    }

    /** What the baseline finds when it scores one answer of a side. */
    public AnswerScore score(String side, Director.AnswerId id) {
        boolean recounted = !baseline().dialect.equals("ollama");
        PlantedLaunch own = requireNonNull(launches.get(new Place(side, id.block())));
        PlantedLaunch other = requireNonNull(
                launches.get(new Place(baseline().name, own.purpose == Purpose.SCREEN ? 1 : id.block())));
        return new AnswerScore(
                id.block(),
                id.phase(),
                id.index(),
                other.answer(id).scored(recounted),
                own.answer(id).scored(recounted),
                spec.kind == PlantedSpec.Kind.COMPARE ? null : side);
    }

    /** The evidence of a check of one server, which is always recorded as the candidate. */
    public TrialEvidence checkOf(PlantedSide server) {
        TrialEvidence evidence = evidence(List.of(server.spec(Side.CANDIDATE, false)), new TreeMap<>());
        if (blockLimit == 0 && server.name.equals(Side.CANDIDATE)) {
            return reasonAtLimit == null ? evidence : end(evidence, reasonAtLimit);
        }
        Director.Block plan = new Director.Block(Purpose.CHECK, List.of(Side.CANDIDATE));
        PlantedLaunch launch = new PlantedLaunch(spec, server, 1, 1, plan, false);
        launch.run(true);
        return end(
                evidence.with(new Attempt(
                        1,
                        1,
                        new BlockRecord(false, plan.sides(), 1, 1),
                        List.of(launch.record(Side.CANDIDATE, null)))),
                Ending.Reason.JUDGED);
    }

    private TrialEvidence end(TrialEvidence evidence, Ending.Reason reason) {
        return evidence.endedBy(new Ending(reason, reason == Ending.Reason.JUDGED ? "" : "It ended.", elapsedMs + 100));
    }

    private Attempt attempt(TrialEvidence evidence, Director.Block plan, Director director) {
        int block = evidence.closedBlocks().size() + 1;
        int number = 1
                + (int) evidence.attempts().stream()
                        .filter(earlier -> earlier.block() == block)
                        .count();
        boolean scoring = plan.sides().contains(baseline().name) && plan.purpose() != Purpose.STARTUP;
        List<AnswerScore> scores = scoring ? scores(evidence, director) : List.of();
        boolean screens = spec.kind == PlantedSpec.Kind.ABLATE || spec.kind == PlantedSpec.Kind.ROUND;
        boolean longChecks = screens
                ? plan.purpose() == Purpose.SCREEN
                : evidence.pairedOrders().size() == 1;
        List<Launch> recorded = new ArrayList<>();
        for (PlantedSide side : sides) {
            if (plan.sides().contains(side.name)) {
                PlantedLaunch launch = new PlantedLaunch(
                        spec,
                        side,
                        block,
                        number,
                        plan,
                        evidence.launches(side.name).isEmpty());
                launch.run(longChecks);
                launches.put(new Place(side.name, block), launch);
                recorded.add(launch.record(side.name, side.equals(baseline()) ? scores : null));
            }
        }
        steps.add(describe(plan, scores.size()));
        long durationMs = 50
                + recorded.stream()
                        .map(launch -> launch.record().times())
                        .mapToLong(times -> times.startupMs() + times.requestsMs() + times.scoringMs())
                        .sum();
        elapsedMs += durationMs;
        boolean paired = plan.purpose() == Purpose.PAIR || plan.purpose() == Purpose.CONFIRM;
        List<String> order =
                paired && evidence.pairedOrders().size() % 2 == 1 ? plan.sides().reversed() : plan.sides();
        return new Attempt(
                block,
                number,
                number == 1 && toCutShort.contains(block)
                        ? null
                        : new BlockRecord(paired, order, durationMs, elapsedMs),
                recorded);
    }

    private List<AnswerScore> scores(TrialEvidence evidence, Director director) {
        List<AnswerScore> scores = new ArrayList<>();
        for (PlantedSide side : sides.subList(1, sides.size())) {
            for (Director.AnswerId id : director.unscored(evidence, side.name)) {
                scores.add(score(side.name, id));
            }
        }
        return scores;
    }

    private static String describe(Director.Block plan, int scores) {
        String start = plan.start().equals(StartState.STEADY)
                ? ""
                : " from " + plan.start().weights() + " " + plan.start().cache();
        return (plan.purpose() + start).toLowerCase(Locale.ROOT) + ": " + String.join(", ", plan.sides())
                + (scores == 0 ? "" : "; scores " + scores);
    }
}
