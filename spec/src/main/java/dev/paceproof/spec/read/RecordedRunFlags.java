package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.DamageBudget;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Type;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the flags that are given to a run which already has its spec. They pass through the same checks as a new run's. */
public final class RecordedRunFlags {
    /** The keys that choose how evidence is judged, and have no say in what is measured. */
    public static final List<Key<?>> POLICY_KEYS = Stream.of(
                    List.<Key<?>>of(
                            PolicyKeys.PRIMARY_METRIC,
                            PolicyKeys.REQUIRE,
                            PolicyKeys.MIN_GAIN,
                            PolicyKeys.TOLERANCE,
                            PolicyKeys.FIDELITY,
                            PolicyKeys.LOSSY_BUDGET),
                    PolicyKeys.DAMAGE_KEYS,
                    PolicyKeys.CEILING_FLAGS)
            .flatMap(List::stream)
            .<Key<?>>map(key -> withHelp(key, key.flag().orElseThrow().help()))
            .toList();

    /** The keys that say how far a run goes. */
    public static final List<Key<?>> BUDGET_KEYS = List.of(
            withHelp(PolicyKeys.MAX_PAIRS, "A new budget of pairs, which counts those that have run."),
            withHelp(PolicyKeys.MAX_TIME, "A new budget of time, such as 2h, which counts the time spent so far."),
            withHelp(AblationKeys.FINALISTS, "How many variants get pairs, after `ablate --screen`."));

    private final Section root;
    private final Section policy;

    /** The settings hold flags, and no file. */
    public RecordedRunFlags(Settings settings) {
        root = settings.root(SpecKeys.of(Job.ABLATE));
        policy = root.section(PolicyKeys.SECTION);
    }

    /** The help leaves out a new run's default, since the recorded value stands here. */
    private static Key<?> withHelp(Key<?> key, String help) {
        String choices = key == PolicyKeys.PRIMARY_METRIC && key.type() instanceof Type.Choice<?> choice
                ? " One of " + String.join(", ", choice.words()) + "."
                : "";
        return key.withFlag(key.flag().orElseThrow().withHelp(help.isEmpty() ? key.description() + choices : help));
    }

    public @Nullable Integer maxPairs() {
        return policy.orNull(PolicyKeys.MAX_PAIRS);
    }

    public @Nullable Long maxTimeMs() {
        return policy.orNull(PolicyKeys.MAX_TIME);
    }

    public @Nullable Integer finalists() {
        return root.orNull(AblationKeys.FINALISTS);
    }

    /** The recorded policy, with what the flags give in its place. */
    public Policy policyOver(TrialSpec recorded) {
        Policy was = recorded.policy();
        Policy.Fidelity fidelity = fidelity(recorded);
        Ceilings ceilings = PolicyReader.ceilings(
                policy.section(PolicyKeys.CEILINGS), recorded.workload().prompts());
        if (was.untimed()) {
            refuseWhatNeedsTiming();
        }
        double lossyBudget = was.fidelity() == Policy.Fidelity.LOSSY && !policy.has(PolicyKeys.LOSSY_BUDGET)
                ? was.lossyBudget()
                : policy.read(PolicyKeys.LOSSY_BUDGET);
        boolean lossy = fidelity == Policy.Fidelity.LOSSY;
        DamageBudget damage = PolicyReader.damageBudget(policy.section(PolicyKeys.DAMAGE), fidelity);
        return new Policy(
                policy.has(PolicyKeys.PRIMARY_METRIC)
                        ? PolicyReader.primaryMetric(policy, recorded.workload())
                        : was.primaryMetric(),
                policy.given(PolicyKeys.REQUIRE).orElse(was.require()),
                policy.given(PolicyKeys.MIN_GAIN).orElse(was.minGain()),
                policy.given(PolicyKeys.TOLERANCE).orElse(was.tolerance()),
                was.minPairs(),
                was.maxPairs(),
                was.maxTimeMs(),
                fidelity,
                was.minScoredAnswers(),
                lossy ? lossyBudget : 0,
                over(ceilings, was.ceilings()),
                was.maxFailed(),
                was.interleave(),
                was.untimed(),
                lossy ? over(damage, was.damageBudget()) : null,
                was.maxRepeats(),
                was.quick(),
                was.wholeLoad());
    }

    private Policy.Fidelity fidelity(TrialSpec recorded) {
        Policy.Fidelity fidelity =
                policy.given(PolicyKeys.FIDELITY).orElse(recorded.policy().fidelity());
        if (fidelity == Policy.Fidelity.EXACT
                && policy.has(PolicyKeys.FIDELITY)
                && recorded.workload().samples()) {
            throw policy.get(PolicyKeys.FIDELITY)
                    .orElseThrow()
                    .error("cannot be exact for this run, whose answers were sampled and so differ by chance.");
        }
        if (fidelity != Policy.Fidelity.LOSSY && policy.has(PolicyKeys.LOSSY_BUDGET)) {
            throw policy.get(PolicyKeys.LOSSY_BUDGET)
                    .orElseThrow()
                    .error("is a budget for lossy fidelity. Add --fidelity lossy, or leave it out.");
        }
        return fidelity;
    }

    private void refuseWhatNeedsTiming() {
        Section ceilings = policy.section(PolicyKeys.CEILINGS);
        Stream.concat(
                        Stream.of(
                                        PolicyKeys.PRIMARY_METRIC,
                                        PolicyKeys.REQUIRE,
                                        PolicyKeys.MIN_GAIN,
                                        PolicyKeys.TOLERANCE)
                                .map(policy::get),
                        PolicyKeys.CEILINGS.keys().stream().map(ceilings::get))
                .flatMap(Optional::stream)
                .findFirst()
                .ifPresent(value -> {
                    throw value.error(
                            "cannot be judged, since this run timed nothing. Leave it out, or compare again without --no-timing.");
                });
    }

    private static Ceilings over(Ceilings given, Ceilings was) {
        SortedMap<String, Ceilings.Latency> tiers = new TreeMap<>(was.tiers());
        given.tiers().forEach((tier, own) -> tiers.merge(tier, own, (old, _) -> over(own, old)));
        return new Ceilings(
                over(given.latency(), was.latency()),
                tiers,
                or(given.memoryBytes(), was.memoryBytes()),
                or(given.gpuMemoryBytes(), was.gpuMemoryBytes()),
                or(given.startupMs(), was.startupMs()));
    }

    private static Ceilings.Latency over(Ceilings.Latency given, Ceilings.Latency was) {
        return new Ceilings.Latency(or(given.ttftP99Ms(), was.ttftP99Ms()), or(given.itlP99Ms(), was.itlP99Ms()));
    }

    private static @Nullable DamageBudget over(@Nullable DamageBudget given, @Nullable DamageBudget was) {
        return given == null || was == null
                ? or(given, was)
                : new DamageBudget(
                        or(given.minTop1Agreement(), was.minTop1Agreement()),
                                or(given.maxMeanMargin(), was.maxMeanMargin()),
                        or(given.maxKlDivergence(), was.maxKlDivergence()),
                                or(given.maxAccuracyDrop(), was.maxAccuracyDrop()));
    }

    private static <T> @Nullable T or(@Nullable T given, @Nullable T was) {
        return given != null ? given : was;
    }
}
