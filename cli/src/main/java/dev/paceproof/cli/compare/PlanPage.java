package dev.paceproof.cli.compare;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.core.input.ShellWords;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.spec.Checks;
import dev.paceproof.core.spec.Policy;
import dev.paceproof.core.spec.Prompts;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.spec.Traffic;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.core.suite.Task;
import dev.paceproof.core.text.Format;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.trial.compare.TrialPlan;
import java.util.ArrayList;
import java.util.List;

/** Lays out a dry run. */
final class PlanPage {
    private PlanPage() {}

    static Page of(TrialPlan plan) {
        TrialSpec spec = plan.spec();
        Policy policy = spec.policy();
        List<Part> parts = new ArrayList<>();
        for (Side side : spec.sides()) {
            String env = side.env().entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + ShellWords.quote(entry.getValue()) + " ")
                    .collect(joining());
            parts.add(new Part.Verbatim(
                    side.name(), requireNonNullElse(side.url(), env + ShellWords.join(side.command()))));
        }
        Long maxTimeMs = policy.maxTimeMs();
        Long pairMs = plan.pairMs();
        parts.add(new Part.Table(
                List.of("step", "plan"),
                List.of(
                        List.of("prompts", prompts(spec.workload().prompts())),
                        List.of("timed load", traffic(spec.workload().traffic())),
                        List.of("checks", checks(spec.checks(), plan.riders())),
                        List.of(
                                "fidelity",
                                Json.word(policy.fidelity()) + ", on "
                                        + Format.counted(policy.minScoredAnswers(), "answer") + " or more; "
                                        + Format.counted(plan.topUpRequests(), "untimed request") + " top up a launch"),
                        List.of("primary metric", Json.word(policy.primaryMetric())),
                        List.of(
                                "decision",
                                "require " + Json.word(policy.require()) + "; minimum gain "
                                        + Format.percent(policy.minGain()) + ", tolerance "
                                        + Format.percent(policy.tolerance())),
                        List.of(
                                "time",
                                (pairMs == null
                                                ? "unknown until these sides have run; at least "
                                                        + Format.duration(plan.shortestMs())
                                                : Format.duration(pairMs * policy.minPairs()) + " to "
                                                        + Format.duration(pairMs * policy.maxPairs())
                                                        + ", going by an earlier run")
                                        + (maxTimeMs == null ? "" : "; budget " + Format.duration(maxTimeMs)))),
                false));
        return new Page(
                spec.name(),
                "dry run",
                Page.Tone.NEUTRAL,
                "\"" + spec.name() + "\" would take " + policy.minPairs() + " to " + policy.maxPairs() + " pairs, in "
                        + plan.fewestLaunches() + " to " + plan.mostLaunches() + " launches. Nothing was started.",
                parts,
                List.of());
    }

    private static String checks(Checks checks, int riders) {
        List<String> parts =
                new ArrayList<>(List.of(checks.canaries().stream().map(Task::id).collect(joining(", ")) + ", "
                        + Format.counted(checks.canaryRepeats(), "time") + " a round"));
        if (riders > 0) {
            parts.add(Format.counted(riders, "rider") + " a launch");
        }
        if (checks.samplingPrompts() > 0) {
            parts.add("sampling");
        }
        checks.suites()
                .forEach(suite -> parts.add(
                        suite.name() + ", " + Format.counted(suite.tasks().size(), "task")));
        return String.join("; ", parts);
    }

    private static String prompts(Prompts prompts) {
        return requireNonNullElse(
                        prompts.dataset(),
                        prompts.tiers().stream().map(Prompts.Tier::name).collect(joining(", ")) + " tokens in")
                + "; " + prompts.outputTokens() + " tokens out";
    }

    private static String traffic(Traffic traffic) {
        Integer requests = traffic.requests();
        Long durationMs = traffic.durationMs();
        List<String> parts = new ArrayList<>();
        if (requests != null) {
            parts.add(Format.counted(requests, "request"));
        }
        if (durationMs != null) {
            parts.add("for " + Format.duration(durationMs));
        }
        if (traffic.scheduled()) {
            parts.add(Json.word(traffic.arrivals()) + " arrivals"
                    + (traffic.ratePerS() == null ? "" : " at " + Format.number(traffic.ratePerS()) + " a second"));
        }
        if (traffic.concurrency() != null) {
            parts.add(traffic.concurrency() + " at a time");
        }
        return String.join(", ", parts);
    }
}
