package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the flags of a check into the spec of a trial with one side and one launch. */
public final class CheckSpecReader {
    private static final String USUAL = "the default";
    private static final String SAVED = "the reference";

    private static final int MOST_REQUESTS = 1000;

    private CheckSpecReader() {}

    /** With the spec of a reference, what no flag gives is the reference's, and what would ask other questions is refused. */
    public static TrialSpec read(
            Settings settings, Map<String, String> environment, long drawnSeed, @Nullable TrialSpec saved) {
        Section root = settings.root(new JobReader(Job.COMPARE).keys());
        Section load = root.section("workload", WorkloadReader.KEYS);
        Section checks = root.section("checks", ChecksReader.KEYS);
        for (String key : List.of("duration", "rate", "arrivals", "ramp_to_concurrency", "warmup")) {
            load.get(key).ifPresent(value -> {
                throw value.error("has no use in a check, which times nothing. Remove it, or use `paceproof bench`.");
            });
        }
        load.get("temperature").filter(value -> value.number(0, 100) > 0).ifPresent(value -> {
            throw value.error("must be 0 in a check, which tries other temperatures itself.");
        });
        load.get("requests").ifPresent(value -> value.integer(1, MOST_REQUESTS));
        boolean suitesGiven = checks.get("suites").isPresent();
        Optional<Value> promptFlag = WorkloadReader.PROMPT_KEYS.stream()
                .flatMap(key -> load.get(key).stream())
                .findFirst();
        if (saved != null) {
            takeFrom(saved, settings);
        }
        settings.unlessGiven("workload.seed", USUAL, drawnSeed);
        settings.unlessGiven("workload.output_tokens", USUAL, 32);
        settings.unlessGiven("workload.requests", USUAL, 24);
        settings.unlessGiven("workload.concurrency", USUAL, 4);
        settings.unlessGiven("workload.warmup", USUAL, 0);
        settings.unlessGiven("checks.riders", USUAL, 0);
        settings.unlessGiven("checks.suites", USUAL, saved == null ? "protocol,quality" : "none");

        long seed = load.get("seed").orElseThrow().seed();
        Workload workload = WorkloadReader.read(load, environment);
        TrialSpec spec = new TrialSpec(
                "check",
                seed,
                List.of(SideReader.read(root, Side.CANDIDATE, settings.folder())),
                workload,
                PolicyReader.read(root.section("policy", PolicyReader.KEYS), workload),
                ChecksReader.read(checks, seed));
        return saved == null ? spec : heldTo(saved, spec, suitesGiven, promptFlag.isPresent());
    }

    private static void takeFrom(TrialSpec saved, Settings settings) {
        Workload workload = saved.workload();
        settings.unlessGiven("workload.seed", SAVED, saved.seed());
        settings.unlessGiven("workload.api", SAVED, Json.word(workload.request().api()));
        settings.unlessGiven("workload.stream", SAVED, workload.request().stream());
        settings.unlessGiven("workload.fixed_length", SAVED, workload.request().fixedLength());
        settings.unlessGiven("workload.requests", SAVED, workload.traffic().requests());
        settings.unlessGiven("workload.concurrency", SAVED, workload.traffic().concurrency());
        settings.unlessGiven("checks.canary_repeats", SAVED, saved.checks().canaryRepeats());
        settings.unlessGiven("checks.canary_concurrency", SAVED, saved.checks().canaryConcurrency());
        settings.unlessGiven("checks.sampling_prompts", SAVED, saved.checks().samplingPrompts());
        settings.unlessGiven("checks.reasoning_tokens", SAVED, saved.checks().reasoningTokens());
        settings.unlessGiven("checks.context_tokens", SAVED, saved.checks().contextTokens());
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
        requireSame("A flag for the prompts", !promptsGiven || own.prompts().equals(theirs.prompts()));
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
                        suitesGiven ? checks.suites() : saved.checks().suites()));
    }

    private static void requireSame(String flag, boolean same) {
        if (!same) {
            throw new InputException(
                    flag
                            + " asks other questions than the reference has answered. Leave it out, or save a new reference with it.");
        }
    }
}
