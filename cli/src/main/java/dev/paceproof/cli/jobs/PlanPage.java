package dev.paceproof.cli.jobs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.cli.options.WorkloadPreview;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.TimeParts;
import dev.paceproof.trial.jobs.Footprint;
import dev.paceproof.trial.jobs.TrialPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lays out a dry run. */
final class PlanPage {
    private PlanPage() {}

    static Page of(TrialPlan plan) {
        TrialSpec spec = plan.spec();
        Policy policy = spec.policy();
        List<Part> parts = new ArrayList<>();
        (spec.plan() instanceof TryPlan ? spec.possibleSides() : spec.sides())
                .forEach(side -> parts.add(new Part.Command(side.name(), side.commandLine())));
        List<List<String>> rows = new ArrayList<>(List.of(
                List.of("prompts", prompts(spec.workload().prompts())),
                List.of("timed load", traffic(spec.workload().traffic()) + fit(plan)),
                List.of("checks", checks(spec.checks(), plan.riders())),
                List.of(
                        "fidelity",
                        Json.word(policy.fidelity()) + ", on "
                                + Format.counted(policy.minScoredAnswers(), "answer") + " or more; "
                                + Format.counted(plan.topUpRequests(), "untimed request") + " top up a launch"),
                List.of("primary metric", Json.word(policy.primaryMetric())),
                List.of(
                        "decision",
                        policy.untimed()
                                ? "by the gates alone"
                                : policy.quick()
                                        ? "none: a first look finds faults, and proves no gain"
                                        : "require " + Json.word(policy.require()) + "; minimum gain "
                                                + Format.percent(policy.minGain()) + ", tolerance "
                                                + Format.percent(policy.tolerance())),
                List.of("time", time(plan))));
        rows.addAll(rows.size() - 1, ownSteps(spec));
        Optional.ofNullable(plan.interleaving()).ifPresent(words -> rows.add(2, List.of("turns", words)));
        Optional.ofNullable(plan.phasesMs())
                .ifPresent(split -> rows.add(List.of("last time", TimeParts.shares(split))));
        rows.add(List.of("Paceproof needs", needs(plan.footprint())));
        boolean fromFile = spec.workload().prompts().dataset() != null;
        rows.addAll(1, fromFile ? WorkloadPreview.rows(plan.workload()) : List.of());
        parts.add(new Part.Table(List.of("step", "plan"), rows, false));
        parts.addAll(fromFile ? WorkloadPreview.parts(plan.workload()) : List.of());
        parts.add(new Part.Notes("warning", Page.Tone.WARNING, plan.warnings()));
        parts.add(new Part.Notes(
                "warning",
                Page.Tone.WARNING,
                plan.knownFailures().stream()
                        .map(TrialPlan.KnownFailure::sentence)
                        .toList()));
        String pairs = policy.untimed()
                ? "take one untimed pair"
                : policy.quick()
                        ? "take a first look at one pair"
                        : "take " + policy.minPairs() + " to " + policy.maxPairs() + " pairs";
        return new Page(
                spec.name(),
                "dry run",
                Page.Tone.NEUTRAL,
                "\"" + spec.name() + "\" would "
                        + switch (spec.plan()) {
                            case JobPlan.Compare _, Qualification _ -> pairs;
                            case Ablation _, JobPlan.CampaignRound _ ->
                                "try " + Format.counted(spec.sides().size() - 1, "variant");
                            case TryPlan own ->
                                "hold attempt " + own.number() + " to "
                                        + (own.parent().attempt() == 0
                                                ? "the original"
                                                : "attempt " + own.parent().attempt());
                            case BisectPlan own ->
                                "search " + Format.counted(own.versions().size(), "version");
                            case TunePlan own ->
                                String.format(Locale.ROOT, "search %,d combinations", own.combinations());
                        }
                        + ", in " + (plan.fewestLaunches() == plan.mostLaunches() ? "" : plan.fewestLaunches() + " to ")
                        + plan.mostLaunches() + " launches. Nothing was started.",
                parts,
                List.of());
    }

    private static String fit(TrialPlan plan) {
        return plan.fittedRequests() != null
                ? "; the time budget would cut that to about " + plan.fittedRequests() + " requests"
                : plan.fitsLoad() ? "; fewer, if the first warm-up shows that the time budget would not hold them" : "";
    }

    private static String needs(@Nullable Footprint footprint) {
        return footprint == null
                ? "memory and disk by the number of requests, which depends on the server's speed"
                : "about " + bytes(footprint.memoryBytes()) + " of memory and " + bytes(footprint.diskBytes())
                        + " of disk, beside the engines";
    }

    private static String bytes(List<Long> ends) {
        return ends.stream().map(Format::bytes).distinct().collect(joining(" to "));
    }

    private static String time(TrialPlan plan) {
        Policy policy = plan.spec().policy();
        Long pairMs = plan.pairMs();
        Long maxTimeMs = policy.maxTimeMs();
        List<Long> knownMs = pairMs == null
                ? plan.estimatedMs()
                : List.of(pairMs * policy.fewestPairs(), pairMs * policy.mostPairs());
        return (knownMs != null
                        ? span(knownMs) + ", going by an earlier run"
                        : "unknown until these sides have run; at least " + Format.duration(plan.shortestMs())
                                + ", and "
                                + span(List.of(60_000L * plan.fewestLaunches(), 60_000L * plan.mostLaunches()))
                                + " for each minute that a launch takes")
                + (maxTimeMs == null ? "" : "; budget " + Format.duration(maxTimeMs));
    }

    private static String span(List<Long> endsMs) {
        return endsMs.stream().map(Format::duration).distinct().collect(joining(" to "));
    }

    private static List<List<String>> ownSteps(TrialSpec spec) {
        return switch (spec.plan()) {
            case JobPlan.Compare _ -> List.of();
            case Ablation plan -> steps(spec, plan);
            case JobPlan.CampaignRound plan -> steps(spec, plan.ablation());
            case Qualification plan -> steps(plan);
            case TryPlan plan ->
                List.of(
                        List.of(
                                "screen",
                                plan.memory() == null
                                        ? "one launch of the best, and one or two of the change"
                                        : "one or two launches of the change, against "
                                                + Format.counted(
                                                        plan.memory().figures().size(), "remembered launch")),
                        List.of(
                                "proof",
                                "fresh pairs, if it is promising"
                                        + (plan.original() == null ? "" : "; then one pair with the original")));
            case BisectPlan plan ->
                List.of(
                        List.of(
                                "ends",
                                plan.label(0) + " against "
                                        + plan.versions().getLast().name()),
                        List.of(
                                "search",
                                "looks at the versions between, and then fresh pairs of the culprit and its parent"));
            case TunePlan plan ->
                plan.factors().stream()
                        .map(factor -> List.of(
                                "factor " + factor.name(),
                                Format.shortened(
                                        factor.levels().stream()
                                                .map(TunePlan.Level::name)
                                                .collect(joining(", ")),
                                        200)))
                        .toList();
        };
    }

    private static List<List<String>> steps(TrialSpec spec, Ablation ablation) {
        return List.of(
                List.of("screen", "each variant once, between two launches of the baseline"),
                List.of(
                        "finals",
                        ablation.finalists() == 0
                                ? "none"
                                : spec.policy().minPairs() + " to "
                                        + spec.policy().maxPairs() + " pairs for the best "
                                        + ablation.finalists()));
    }

    private static List<List<String>> steps(Qualification plan) {
        return List.of(
                List.of(
                        "chat",
                        Format.counted(plan.chat().prompts().size(), "prompt") + ", "
                                + Format.counted(plan.chat().repeats(), "time") + " a launch"),
                List.of(
                        "throughput",
                        plan.throughput().inputTokens() + " tokens in, "
                                + plan.throughput().concurrency() + " at a time"),
                List.of(
                        "starts",
                        plan.startup().states().isEmpty()
                                ? "those of the pairs"
                                : Format.counted(plan.startup().repeats(), "time") + " each: "
                                        + plan.startup().states().stream()
                                                .map(StartState::words)
                                                .collect(joining("; "))),
                List.of(
                        "targets",
                        plan.targets().isEmpty()
                                ? "none"
                                : plan.targets().keySet().stream()
                                        .map(Json::word)
                                        .collect(joining(", "))));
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
        if (checks.covers()) {
            parts.add(
                    checks.coverage() == Checks.Coverage.FULL
                            ? "the full coverage pass, with no time limit"
                            : "a coverage pass of at most a fifth of the trial or 30 s");
        }
        checks.suites()
                .forEach(suite -> parts.add(
                        suite.name() + ", " + Format.counted(suite.tasks().size(), "task")));
        return String.join("; ", parts);
    }

    private static String prompts(Prompts prompts) {
        return requireNonNullElse(
                prompts.dataset(),
                String.join(", ", prompts.tierNames()) + " tokens in; " + prompts.outputTokens() + " tokens out");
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
