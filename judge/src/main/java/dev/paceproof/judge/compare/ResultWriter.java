package dev.paceproof.judge.compare;

import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.pairs.SideLoad;
import dev.paceproof.judge.repeats.RunWarnings;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.resume.ResumeAdvice;
import dev.paceproof.judge.resume.Standing;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SpeedEstimate;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.PairResult;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.SideResult;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a judgement's figures into the result. */
final class ResultWriter {
    private final Judgement judgement;
    private final TrialEvidence evidence;

    ResultWriter(Judgement judgement) {
        this.judgement = judgement;
        this.evidence = judgement.evidence;
    }

    CompareResult write() {
        List<PairResult> pairs = pairResults();
        PairResult last = pairs.isEmpty() ? null : pairs.getLast();
        Verdict verdict = judgement.verdict();
        OptionalInt more = verdict == Verdict.INCONCLUSIVE
                ? judgement.rules.stopping().morePairsNeeded(judgement.times, judgement.policy)
                : OptionalInt.empty();
        Sentences sentences = new Sentences(judgement, last, more);
        Map<String, SideResult> sides = new LinkedHashMap<>();
        sides.put(Side.BASELINE, side(Side.BASELINE, judgement.baseline, PairTimes::baseline));
        sides.put(Side.CANDIDATE, side(Side.CANDIDATE, judgement.candidate, PairTimes::candidate));
        boolean simulated = evidence.simulated();
        return new CompareResult(
                evidence.header().format(),
                TrialFiles.KIND,
                evidence.runDir(),
                evidence.spec().name(),
                verdict,
                (simulated ? "Simulated: " : "") + sentences.summary(),
                Finding.sentences(sentences.reasons()),
                Finding.codes(sentences.reasons()),
                judgement.untested(),
                judgement.damage(),
                judgement.efficiency(),
                judgement.rules.asks(Procedure.TIME_BY_STAGE)
                        ? judgement.breakdown().orElse(null)
                        : null,
                RunWarnings.before(Caveats.warnings(judgement), evidence, judgement.rules),
                Caveats.limits(judgement),
                simulated,
                evidence.ending() != null,
                judgement.policy.primaryMetric(),
                last == null ? null : last.runningScore(),
                last == null ? null : last.runningInterval(),
                last == null ? null : 1 / (1 - last.runningScore()),
                pairs.size(),
                evidence.launchCount(),
                judgement.rules.asks(Procedure.TAKING_TURNS)
                        ? Boolean.valueOf(LaunchCaveats.tookTurns(judgement))
                        : null,
                more.isPresent() ? more.getAsInt() : null,
                last == null ? null : LaunchCaveats.oddLaunchRate(judgement),
                LaunchCaveats.speeds(judgement).orElse(null),
                judgement.gates,
                Stream.concat(SideFailure.flakesOf(evidence).stream(), judgement.failures.failures().stream())
                        .toList(),
                DisturbedBlock.allOf(evidence),
                sides,
                pairs,
                Differences.of(evidence),
                evidence.continuations(),
                new ResumeAdvice(evidence, judgement.rules).inResult(Standing.of(verdict, more)),
                TimeSpent.of(evidence, judgement.rules.asks(Procedure.TIME_BY_PHASE)),
                evidence.header().seed(),
                judgement.rules.version());
    }

    private List<PairResult> pairResults() {
        List<PairResult> results = new ArrayList<>();
        for (int i = 0; i < judgement.times.size(); i++) {
            PairTimes times = judgement.times.get(i);
            SpeedEstimate soFar = judgement.rules.stopping().estimate(judgement.times.subList(0, i + 1), 1);
            results.add(new PairResult(
                    judgement.pairs.get(i).block(),
                    judgement.pairs.get(i).first(),
                    times.baseline(),
                    times.candidate(),
                    PairTimes.score(times.logRatio()),
                    soFar.score(),
                    soFar.scoreInterval()));
        }
        return results;
    }

    private SideResult side(String name, SideLoad load, ToDoubleFunction<PairTimes> time) {
        Distribution primary = new Distribution();
        judgement.times.forEach(times -> primary.add(time.applyAsDouble(times)));
        long durationUs = load.phases().mapToLong(PhaseRecord::durationUs).sum();
        Map<String, Map<String, @Nullable Summary>> tiers = new LinkedHashMap<>();
        load.tierNames().forEach(tier -> tiers.put(tier, load.tier(tier).summaries()));
        Measures all = load.all();
        return new SideResult(
                evidence.engine(name).orElse(null),
                primary.summary(),
                all.completed(),
                all.inputTokens(),
                all.outputTokens(),
                all.cachedTokens(),
                durationUs == 0 ? null : all.outputTokens() * 1e6 / durationUs,
                all.summaries(),
                tiers,
                load.startupMs(),
                load.peakMemoryBytes(),
                load.peakGpuMemoryBytes());
    }
}
