package dev.paceproof.judge.round;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Sentences;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantSummary;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SpeedEstimate;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers a round's result from its ablation's. */
final class RoundWriter {
    private final RoundJudgement judgement;
    private final TrialEvidence evidence;
    private final Round round;
    private final List<Finding> voidReasons;

    RoundWriter(RoundJudgement judgement) {
        this.judgement = judgement;
        evidence = judgement.evidence;
        round = judgement.round;
        voidReasons = judgement.voidReasons();
    }

    RoundResult write() {
        AblationResult ablation = judgement.screen.result();
        Map<String, RoundResult.Entry> entries = new LinkedHashMap<>();
        ablation.variants().forEach((label, variant) -> entries.put(label, entry(variant)));
        String leader = judgement.leader().orElse(null);
        RoundResult.Outcome outcome = evidence.ending() == null
                ? RoundResult.Outcome.UNFINISHED
                : voidReasons.isEmpty() ? RoundResult.Outcome.SCORED : RoundResult.Outcome.VOID;
        String summary = switch (outcome) {
            case UNFINISHED -> "The round is unfinished.";
            case VOID ->
                "The round is void: "
                        + Sentences.asClause(voidReasons.getFirst().sentence());
            case SCORED ->
                leader == null
                        ? (round.leader() == null ? "" : "The leader failed, and has lost the lead. ")
                                + "No challenger was shown to beat the baseline."
                        : leader.equals(round.leader())
                                ? "The leader keeps the lead: no challenger was shown to beat it."
                                : leader + " takes the lead. It beat the "
                                        + (judgement.incumbent().isPresent() ? "leader" : "baseline")
                                        + " beyond noise, and again on fresh pairs."
                                        + judgement
                                                .screen
                                                .entrant(leader)
                                                .judgement()
                                                .scope();
        };
        long committedSeed =
                round.mix() == null ? evidence.header().seed() : round.mix().committedSeed();
        return new RoundResult(
                evidence.header().format(),
                Job.ROUND.kind(),
                evidence.runDir(),
                evidence.spec().name(),
                outcome,
                (evidence.simulated() ? "Simulated: " : "") + summary,
                Finding.sentences(voidReasons),
                Finding.codes(voidReasons),
                leader == null
                        ? ablation.untested()
                        : requireNonNull(ablation.variants().get(leader)).untested(),
                ablation.warnings(),
                leader == null || !judgement.screen.rules().asks(Procedure.LAUNCHES_DESCRIBED)
                        ? null
                        : judgement.screen.entrant(leader).judgement().limits(),
                evidence.simulated(),
                evidence.ending() != null,
                round.campaignId(),
                round.manifestHash(),
                round.ordinal(),
                committedSeed,
                round.salt(),
                RoundJudgement.commitment(committedSeed, round.salt()),
                round.mix(),
                round.leader(),
                leader,
                ablation.primaryMetric(),
                entries,
                ablation.launches(),
                ablation.disturbedBlocks(),
                ablation.time(),
                ablation.judgeVersion());
    }

    private RoundResult.Entry entry(VariantSummary variant) {
        String label = variant.label();
        boolean ranked = variant.rank() != null;
        boolean paired = variant.score() != null;
        boolean challenger = !label.equals(round.leader());
        RoundResult.Standing standing = new RoundResult.Standing(
                variant.verdict(),
                !ranked ? null : paired ? variant.score() : variant.screenedScore(),
                !ranked ? null : paired ? variant.scoreInterval() : variant.screenedInterval(),
                variant.pairs(),
                p99(variant, Metric.TTFT_MS),
                p99(variant, Metric.ITL_MS));
        List<PairTimes> finals = challenger ? judgement.duel(label, Purpose.PAIR) : List.of();
        return new RoundResult.Entry(
                requireNonNull(round.patchHashes().get(label)),
                evidence.spec().side(label).image().orElseThrow().digest(),
                ranked
                        || variant.verdict() == VariantVerdict.INCORRECT
                        || variant.verdict() == VariantVerdict.OVER_BUDGET,
                standing,
                variant.reasons(),
                variant.reasonCodes(),
                variant.untested(),
                duel(
                        finals,
                        judgement.finals().verdict(label, finals),
                        judgement.finals().rivals(label)),
                challenger ? duel(judgement.duel(label, Purpose.CONFIRM), judgement.confirmation(label), 1) : null,
                evidence.launches(label).stream()
                        .flatMap(launch -> launch.requests(Phase.LOAD).stream())
                        .filter(request -> !request.completed())
                        .count(),
                judgement.screen.entrant(label).judgement().times(),
                variant.launchSpeeds(),
                variant.gates());
    }

    private RoundResult.@Nullable Duel duel(List<PairTimes> times, Optional<Verdict> verdict, int rivals) {
        List<PairTimes> pairs = PairTimes.balanced(times);
        SpeedEstimate speed = judgement.screen.rules().stopping().estimate(pairs, rivals);
        return pairs.isEmpty()
                ? null
                : new RoundResult.Duel(
                        verdict.orElse(Verdict.INCONCLUSIVE), speed.score(), speed.scoreInterval(), pairs.size());
    }

    private static @Nullable Double p99(VariantSummary variant, Metric metric) {
        Summary summary = variant.metricsSummary() == null
                ? null
                : variant.metricsSummary().summaries().get(metric.key());
        return summary == null ? null : summary.p99();
    }
}
