package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the flags of a check into the spec of a trial with one side and one launch. */
public final class CheckSpecReader {
    private static final String USUAL = "the default";
    private static final String SAVED = "the reference";

    private CheckSpecReader() {}

    /** With the spec of a reference, what no flag gives is the reference's, and what would ask other questions is refused. */
    public static TrialSpec read(
            Settings settings,
            Map<String, String> environment,
            DatasetSources datasets,
            long drawnSeed,
            @Nullable TrialSpec saved) {
        Section root = settings.root(SpecKeys.of(Job.COMPARE));
        Section load = root.section(WorkloadKeys.SECTION);
        Section checks = root.section(ChecksKeys.SECTION);
        for (Key<?> key : List.of(
                WorkloadKeys.DURATION,
                WorkloadKeys.RATE,
                WorkloadKeys.ARRIVALS,
                WorkloadKeys.RAMP_TO_CONCURRENCY,
                WorkloadKeys.WARMUP)) {
            load.get(key).ifPresent(value -> {
                throw value.error("has no use in a check, which times nothing. Remove it, or use `paceproof bench`.");
            });
        }
        load.get(WorkloadKeys.TEMPERATURE)
                .filter(value -> WorkloadKeys.TEMPERATURE.read(value) > 0)
                .ifPresent(value -> {
                    throw value.error("must be 0 in a check, which tries other temperatures itself.");
                });
        load.get(WorkloadKeys.REQUESTS).ifPresent(value -> value.integer(1, WorkloadKeys.MAX_REQUESTS_IN_CHECK));
        Stream.of(WorkloadKeys.ROWS, WorkloadKeys.ROWS_PER_TIER)
                .forEach(key -> WorkloadReader.needs(load, key, false, "has no use in a check. Give --requests."));
        boolean suitesGiven = checks.has(ChecksKeys.SUITES);
        Optional<Value> promptFlag = WorkloadKeys.PROMPT_KEYS.stream()
                .flatMap(key -> load.get(key).stream())
                .findFirst();
        if (saved != null) {
            takeFrom(saved, settings);
        }
        settings.unlessGiven(WorkloadKeys.SEED, USUAL, drawnSeed);
        JobReader.applyDefaults(root, Key.Use.CHECK);
        long seed = load.read(WorkloadKeys.SEED);
        // A check is greedy, whatever a row asks for.
        settings.unlessGiven(WorkloadKeys.TEMPERATURE, USUAL, 0);
        Workload workload = WorkloadReader.read(load, environment, WorkloadReader.prompts(load, datasets));
        TrialSpec spec = new TrialSpec(
                "check",
                seed,
                List.of(SideReader.read(root, JobKeys.CANDIDATE, settings.folder(), datasets)),
                workload,
                PolicyReader.read(root.section(PolicyKeys.SECTION), workload),
                ChecksReader.read(checks, seed));
        return saved == null ? spec : heldTo(saved, spec, suitesGiven, promptFlag.isPresent());
    }

    private static void takeFrom(TrialSpec saved, Settings settings) {
        Workload workload = saved.workload();
        settings.unlessGiven(WorkloadKeys.SEED, SAVED, saved.seed());
        settings.unlessGiven(
                WorkloadKeys.API, SAVED, Json.word(workload.request().api()));
        settings.unlessGiven(WorkloadKeys.STREAM, SAVED, workload.request().stream());
        // The default must not count as given, or it would hold rows that have their own ending.
        if (!workload.request().fixedLength() || workload.prompts().options().holdLength()) {
            settings.unlessGiven(
                    WorkloadKeys.FIXED_LENGTH, SAVED, workload.request().fixedLength());
        }
        settings.unlessGiven(WorkloadKeys.REQUESTS, SAVED, workload.traffic().requests());
        settings.unlessGiven(WorkloadKeys.CONCURRENCY, SAVED, workload.traffic().concurrency());
        settings.unlessGiven(ChecksKeys.CANARY_REPEATS, SAVED, saved.checks().canaryRepeats());
        settings.unlessGiven(
                ChecksKeys.CANARY_CONCURRENCY, SAVED, saved.checks().canaryConcurrency());
        settings.unlessGiven(ChecksKeys.SAMPLING_PROMPTS, SAVED, saved.checks().samplingPrompts());
        settings.unlessGiven(ChecksKeys.REASONING_TOKENS, SAVED, saved.checks().reasoningTokens());
        settings.unlessGiven(ChecksKeys.CONTEXT_TOKENS, SAVED, saved.checks().contextTokens());
        // The reference's own suites are put in afterwards, as it resolved them.
        settings.unlessGiven(ChecksKeys.SUITES, SAVED, "none");
    }

    private static TrialSpec heldTo(TrialSpec saved, TrialSpec given, boolean suitesGiven, boolean promptsGiven) {
        Workload own = given.workload();
        Workload theirs = saved.workload();
        Checks checks = given.checks();
        requireSame("--seed", Objects.equals(given.seed(), saved.seed()));
        requireSame("--api", own.request().api() == theirs.request().api());
        requireSame(
                "--no-fixed-length",
                own.request().fixedLength() == theirs.request().fixedLength());
        requireSame(
                "--requests",
                Objects.equals(own.traffic().requests(), theirs.traffic().requests()));
        requireSame(
                "A flag for the prompts",
                !promptsGiven || own.prompts().readAs(theirs.prompts()).equals(theirs.prompts()));
        requireSame(
                "--reasoning-tokens", checks.reasoningTokens() == saved.checks().reasoningTokens());
        requireSame(
                "--sampling-prompts",
                checks.samplingPrompts() == 0 || saved.checks().samplingPrompts() > 0);
        requireSame(
                "--suites",
                !suitesGiven
                        || ChecksReader.usualCanaries(checks, requireNonNull(given.seed()))
                        || Json.pretty(checks.canaries())
                                .equals(Json.pretty(saved.checks().canaries())));
        // As text, since a number in a task can be read back as another kind of JSON node.
        Set<String> savedSuites =
                saved.checks().suites().stream().map(Json::pretty).collect(Collectors.toSet());
        requireSame("--suites", checks.suites().stream().map(Json::pretty).allMatch(savedSuites::contains));
        return new TrialSpec(
                given.name(),
                given.seed(),
                given.sides(),
                new Workload(own.model(), theirs.prompts(), own.traffic(), own.request(), 0, own.timeoutMs()),
                given.policy(),
                new Checks(
                        checks.canaryRepeats(),
                        checks.canaryConcurrency(),
                        0,
                        checks.samplingPrompts(),
                        checks.reasoningTokens(),
                        checks.contextTokens(),
                        saved.checks().canaries(),
                        suitesGiven ? checks.suites() : saved.checks().suites(),
                        checks.coverage()));
    }

    private static void requireSame(String flag, boolean same) {
        if (!same) {
            throw new InputException(
                    flag
                            + " asks other questions than the reference has answered. Leave it out, or save a new reference with it.");
        }
    }
}
