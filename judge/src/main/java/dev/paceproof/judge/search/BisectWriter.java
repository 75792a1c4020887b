package dev.paceproof.judge.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Sentences;
import dev.paceproof.judge.repeats.RunWarnings;
import dev.paceproof.judge.result.BisectResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.speed.SpeedEstimate;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.TimeSpent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a bisection's outcome into words. */
record BisectWriter(BisectJudgement search) {
    /** A part of the slowdown that is smaller than this is not worth another search. */
    private static final double SHARE_WORTH_NAMING = 0.25;

    BisectResult write() {
        TrialEvidence evidence = search.evidence;
        Optional<Duel> confirmed = Optional.ofNullable(search.confirmed).filter(_ -> evidence.ending() != null);
        boolean named = confirmed.isPresent() && search.outcome == BisectResult.Outcome.CULPRIT;
        CompareResult ends = search.duels.isEmpty()
                ? null
                : search.duels.getFirst().judgement().result();
        CompareResult confirmation =
                confirmed.map(duel -> duel.judgement().result()).orElse(null);
        List<BisectResult.Stretch> others = confirmed.map(this::otherSteps).orElse(List.of());
        List<Finding> reasons = search.reasons.isEmpty() && evidence.outOfTime()
                ? List.of(Finding.timeBudgetEnded(evidence))
                : search.reasons;
        List<String> warnings = new ArrayList<>(RunWarnings.before(List.of(), evidence, search.rules));
        others.forEach(stretch -> warnings.add("There is more than one step: about " + Format.percent(stretch.share())
                + " of the slowdown lies between " + name(stretch.good()) + " and " + name(stretch.bad())
                + ". Bisect those two next."));
        return new BisectResult(
                evidence.header().format(),
                Job.BISECT.kind(),
                evidence.runDir(),
                evidence.spec().name(),
                evidence.ending() == null ? BisectResult.Outcome.UNFINISHED : search.outcome,
                named ? confirmed.orElseThrow().subject() : null,
                confirmed.map(Duel::reference).orElse(null),
                search.finding,
                confirmed
                        .map(duel -> IntStream.rangeClosed(
                                        search.plan.indexOf(duel.reference()) + 1, search.plan.indexOf(duel.subject()))
                                .mapToObj(search.plan::label)
                                .toList())
                        .orElse(List.of()),
                (evidence.simulated() ? "Simulated: " : "") + summary(confirmed, reasons),
                Finding.sentences(reasons),
                Finding.codes(reasons),
                ends == null ? null : ends.untested(),
                warnings,
                evidence.simulated(),
                evidence.ending() != null,
                evidence.launchCount(),
                search.plan.versions().size(),
                versions(),
                others,
                confirmed.map(this::bugReport).orElse(null),
                ends,
                confirmation,
                TimeSpent.of(evidence, true),
                evidence.header().seed(),
                search.rules.version());
    }

    private String name(String label) {
        return Optional.ofNullable(search.evidence.identity().commits().get(label))
                .filter(commit -> commit.hash().equals(label))
                .map(Revision::words)
                .orElse(label);
    }

    private String summary(Optional<Duel> confirmed, List<Finding> reasons) {
        if (search.evidence.ending() == null) {
            return "The bisection is unfinished after " + Format.counted(search.evidence.launchCount(), "launch")
                    + "; `paceproof resume` continues it.";
        }
        if (confirmed.isEmpty()) {
            return switch (search.outcome) {
                        case ENDS_ALIKE -> "The ends do not differ, so there is nothing to find. ";
                        case INVALID -> "The two ends could not be compared. ";
                        default ->
                            search.finding == null ? "The ends were not shown to differ. " : "No culprit was found. ";
                    }
                    + reasons.getFirst().sentence();
        }
        Duel duel = confirmed.get();
        return Format.quoted(name(duel.subject()))
                + (search.outcome == BisectResult.Outcome.CULPRIT
                        ? " is the culprit: "
                        : " is the first version known to be bad: ")
                + harm(duel)
                + (search.outcome == BisectResult.Outcome.CULPRIT
                        ? ""
                        : " " + reasons.getFirst().sentence());
    }

    private String harm(Duel duel) {
        CompareResult result = duel.judgement().result();
        return search.finding == BisectResult.Regression.SLOWER
                ? "it takes " + Format.percent(-requireNonNull(result.score())) + " more "
                        + result.primaryMetric().resource() + " than " + Format.quoted(name(duel.reference())) + ", in "
                        + Format.counted(result.pairs(), "fresh pair") + "."
                : "compared with " + Format.quoted(name(duel.reference())) + ", "
                        + Sentences.asClause(result.reasons().getFirst());
    }

    private List<BisectResult.Version> versions() {
        Set<Integer> seen = new TreeSet<>(List.of(0, search.plan.versions().size() - 1));
        search.looks.forEach(look -> seen.add(look.version()));
        seen.addAll(search.skipped.keySet());
        return seen.stream()
                .map(index -> {
                    String label = search.plan.label(index);
                    Double level = index == 0
                            ? Double.valueOf(0)
                            : index == search.plan.versions().size() - 1 && search.finding != null
                                    ? Double.valueOf(1)
                                    : level(index);
                    return new BisectResult.Version(
                            index,
                            label,
                            name(label),
                            level,
                            search.evidence.launches(label).size(),
                            search.skipped.get(index));
                })
                .toList();
    }

    private @Nullable Double level(int version) {
        return Summary.medianOf(
                search.looks.stream().filter(look -> look.version() == version).map(StepLocator.Look::level));
    }

    /** Only where even the far end of the culprit's interval leaves a part of the slowdown unexplained. */
    private List<BisectResult.Stretch> otherSteps(Duel duel) {
        if (search.finding != BisectResult.Regression.SLOWER) {
            return List.of();
        }
        double whole = search.rules
                .stopping()
                .estimate(search.duels.getFirst().judgement().times(), 1)
                .logRatio();
        SpeedEstimate own = search.rules.stopping().estimate(duel.judgement().times(), 1);
        double rest = 1 - own.logRatio() / whole;
        if (rest < SHARE_WORTH_NAMING
                || own.interval().map(interval -> interval.low() / whole >= 1).orElse(true)) {
            return List.of();
        }
        int parent = search.plan.indexOf(duel.reference());
        int culprit = search.plan.indexOf(duel.subject());
        int last = search.plan.versions().size() - 1;
        double before = parent == 0
                ? 0
                : culprit == last
                        ? rest
                        : Math.clamp(
                                (requireNonNullElse(level(parent), 0.0)
                                                + requireNonNullElse(level(culprit), 1.0)
                                                - (1 - rest))
                                        / 2,
                                0,
                                rest);
        return Stream.of(
                        new BisectResult.Stretch(search.plan.label(0), duel.reference(), before),
                        new BisectResult.Stretch(
                                duel.subject(), search.plan.label(last), culprit == last ? 0 : rest - before))
                .filter(stretch -> stretch.share() >= Math.min(SHARE_WORTH_NAMING, rest / 2))
                .toList();
    }

    /** Plain text, which reads the same on any tracker. */
    private String bugReport(Duel duel) {
        CompareResult result = duel.judgement().result();
        RunHeader header = search.evidence.header();
        StringJoiner text = new StringJoiner("\n");
        text.add((search.finding == BisectResult.Regression.SLOWER ? "Slower since " : "Wrong output since ")
                        + name(duel.subject()))
                .add("")
                .add("First bad: " + duel.subject())
                .add("Last good: " + duel.reference())
                .add("Finding: " + harm(duel));
        Optional.ofNullable(result.scoreInterval())
                .filter(_ -> search.finding == BisectResult.Regression.SLOWER)
                .ifPresent(interval -> text.add("95% interval: " + Format.percent(-interval.getLast()) + " to "
                        + Format.percent(-interval.getFirst()) + " more"));
        result.gates().values().stream()
                .flatMap(gate -> Stream.ofNullable(gate.divergence()))
                .findFirst()
                .ifPresent(at -> text.add("")
                        .add("Prompt:")
                        .add(at.prompt())
                        .add("")
                        .add("The first diverging token is number " + (at.position() + 1) + ", after "
                                + Format.quoted(at.sharedText()
                                        .substring(Math.max(0, at.sharedText().length() - 80))) + ".")
                        .add("Good: " + Format.quoted(at.baselineToken()))
                        .add("Bad:  " + Format.quoted(at.candidateToken())));
        Workload workload = search.evidence.spec().workload();
        Host host = header.host();
        return text.add("")
                .add("Good command: "
                        + search.plan.side(duel.reference(), Map.of()).commandLine())
                .add("Bad command:  "
                        + search.plan.side(duel.subject(), Map.of()).commandLine())
                .add("Workload: "
                        + (workload.prompts().dataset() != null
                                ? workload.prompts().dataset().replaceFirst(".*/", "")
                                : String.join(", ", workload.prompts().tierNames()) + " tokens in, "
                                        + workload.prompts().outputTokens() + " out")
                        + (workload.traffic().concurrency() == null
                                ? ""
                                : ", " + workload.traffic().concurrency() + " at a time"))
                .add("Host: " + host.cpu() + (host.gpus().isEmpty() ? "" : ", " + String.join(", ", host.gpus())) + ", "
                        + host.os())
                .add("Found by Paceproof " + header.paceproofVersion() + ", run " + header.id() + ", seed "
                        + header.seed() + ".")
                .toString();
    }
}
