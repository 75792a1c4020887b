package dev.paceproof.trial.launch;

import dev.paceproof.checks.ask.HabitProbe;
import dev.paceproof.checks.sampling.ReasonedPrompts;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Habits;
import dev.paceproof.evidence.requests.Terms;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.evidence.trial.Survey;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.load.http.Server;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles how every side is asked, from the habits that each showed at its first launch.
 *
 * <p>Only one side runs at a time, so the first must be asked before the others are known. Nearly always they turn out
 * alike. Where a newcomer changes the terms, the block's attempt is {@linkplain #outdated outdated}, and is begun again.
 * That happens at most twice for a side, since its habits are never probed again.
 */
public final class SharedTerms {
    private final TrialSpec spec;
    private final @Nullable Reference reference;
    private final Map<String, Habits> habits = new LinkedHashMap<>();
    private @Nullable Terms ofBlock;
    private boolean outdated;

    SharedTerms(TrialSpec spec, @Nullable Reference reference) {
        this.spec = spec;
        this.reference = reference;
    }

    /** Takes up what earlier launches found, so that a resumed run goes on as it began. */
    public void beginBlock(TrialEvidence evidence) {
        for (Side side : spec.sides()) {
            evidence.launches(side.name()).stream()
                    .flatMap(launch -> Stream.ofNullable(launch.record().survey()))
                    .findFirst()
                    .ifPresent(survey -> habits.putIfAbsent(side.name(), survey.habits()));
        }
        ofBlock = null;
        outdated = false;
    }

    /** Notes that a launch of this block got through on the terms that now hold. */
    public void use() {
        ofBlock = terms();
    }

    /** Whether part of this attempt was asked on other terms than now hold. */
    public boolean outdated() {
        return outdated;
    }

    /** A reference that was saved with no terms can be met only by asking as it was asked. */
    boolean apply() {
        return reference == null || reference.launch().record().survey() != null;
    }

    Habits learn(String side, Server server, Capabilities engine) throws InterruptedException {
        Habits own = habits.get(side);
        if (own == null) {
            boolean setsRoom = reference == null && !habits.containsKey(spec.baselineName());
            int room = thinking().roomTokens();
            own = new HabitProbe(server, engine, spec.workload(), spec.checks()).find(setsRoom);
            habits.put(side, own);
            // A qualification times a launch's first answer, which is asked before any probe.
            boolean firstAnswerLackedRoom = spec.plan() instanceof Qualification
                    && spec.checks().reasoningTokens() == 0
                    && room != thinking().roomTokens();
            outdated = firstAnswerLackedRoom || (ofBlock != null && !ofBlock.equals(terms()));
        }
        return own;
    }

    /** Null until a side has been probed. In a round only the baseline has a say, or one entry could change what all are asked. */
    @Nullable
    Terms terms() {
        Habits baseline = habits.get(spec.baselineName());
        if (habits.isEmpty()) {
            return null;
        }
        return Terms.common(
                thinking(),
                baseline != null && spec.plan() instanceof JobPlan.CampaignRound ? List.of(baseline) : habits.values());
    }

    /** The length limit of the answers that are scored past their reasoning. Nothing where there are none, or the load's are as long. */
    Optional<Integer> reasonedTokens() {
        return Optional.ofNullable(habits.get(spec.baselineName()))
                .filter(baseline ->
                        baseline.thinking().thinks() && baseline.thinking().finishes())
                .map(ReasonedPrompts::maxTokens)
                .filter(tokens -> spec.workload().prompts().dataset() != null
                        || tokens > spec.workload().prompts().outputTokens());
    }

    /** The baseline's, or until that is known, the first side's. */
    Thinking thinking() {
        Survey saved = reference == null ? null : reference.launch().record().survey();
        Habits leading = saved != null
                ? saved.habits()
                : habits.getOrDefault(
                        spec.baselineName(),
                        habits.values().stream().findFirst().orElse(null));
        if (leading == null) {
            return Thinking.NONE;
        }
        Thinking thinking = leading.thinking();
        boolean allSwitch = habits.values().stream()
                .allMatch(side -> side.thinking().switchOff().equals(thinking.switchOff()));
        // An engine that lacks the baseline's switch can still be compared, where the reasoning ends by itself.
        return !allSwitch && thinking.finishes() && reference == null && spec.plan() instanceof JobPlan.Compare
                ? new Thinking(thinking.form(), thinking.roomTokens(), new TreeMap<>())
                : thinking;
    }

    /** A launch of an outdated attempt, with nothing that a gate could hold against answers given on other terms. */
    public LaunchRecord setAside(LaunchRecord launch) {
        Capabilities engine = launch.capabilities();
        return new LaunchRecord(
                launch.side(),
                launch.startedAt(),
                launch.primedCache(),
                engine == null ? null : engine.on(terms()),
                launch.processes(),
                new TreeMap<>(),
                List.of(),
                null,
                List.of(),
                null,
                launch.telemetry(),
                launch.times(),
                launch.purpose(),
                launch.observation(),
                launch.survey());
    }
}
