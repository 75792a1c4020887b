package dev.paceproof.judge.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.compare.Sentences;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.repeats.RunWarnings;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.TuneResult;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.speed.ErrorShares;
import dev.paceproof.judge.speed.Goodput;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Judges a tuning. It does not know how the variants were chosen: it reads their screens, and the fresh pairs of those that
 * were put to the proof. So a better search in a later release changes no verdict.
 */
public final class TuneJudgement implements SearchJudgement {
    /**
     * One variant so far.
     *
     * @param logRatios of each of its screens against the baseline's; above zero is faster
     * @param out the verdict that has put it out of the running
     */
    public record Variant(
            String label,
            Map<String, String> levels,
            List<Double> logRatios,
            Optional<Verdict> out,
            List<Finding> reasons,
            boolean outOfMemory,
            boolean awaitsScores) {}

    private static final Pattern OUT_OF_MEMORY = Pattern.compile(
            "(?i)out.?of.?(device.?|host.?)?memory|\\bOOM\\b|failed to allocate|bad_alloc|not enough memory|no available memory|status 137|free memory on device|KV cache is needed");

    private final TrialEvidence evidence;
    private final RuleSet rules;
    private final TunePlan plan;
    private final Screens screens;
    private final List<Duel> proofs = new ArrayList<>();

    TuneJudgement(TrialEvidence evidence, RuleSet rules, TunePlan plan) {
        this.evidence = evidence;
        this.rules = rules;
        this.plan = plan;
        screens = new Screens(evidence, rules);
        evidence.attempts().stream()
                .flatMap(attempt -> attempt.launches().stream())
                .filter(launch -> launch.isFor(Purpose.PAIR) && !launch.side().equals(Side.BASELINE))
                .map(Launch::side)
                .distinct()
                .forEachOrdered(label -> proofs.add(nextProof(label)));
    }

    /** The proof that a variant would have next. Each has a smaller share of the error rate than the one before. */
    public Duel nextProof(String label) {
        return Duel.of(
                evidence,
                rules,
                new GivingUp(rules.stopping(), ErrorShares.divisor(proofs.size() + 1), logRatio -> logRatio < 0),
                Side.BASELINE,
                label,
                Purpose.PAIR);
    }

    public boolean isBroken() {
        return screens.baselineFailure().isPresent();
    }

    /** Of each of the baseline's screens against their mean. */
    public List<Double> baselineLogRatios() {
        return logRatios(Side.BASELINE);
    }

    private List<Double> logRatios(String side) {
        double baseline = screens.figures(Side.BASELINE).stream()
                .mapToDouble(StrictMath::log)
                .average()
                .orElse(0);
        return screens.figures(side).stream()
                .map(figure -> baseline - StrictMath.log(figure))
                .toList();
    }

    public List<Variant> variants() {
        return evidence.identity().added().keySet().stream().map(this::variant).toList();
    }

    private Variant variant(String label) {
        Judgement screened = screens.judge(label);
        Optional<Screens.Fault> fault = proof(label)
                .filter(duel -> duel.decided() && !duel.ended(Verdict.FASTER))
                .map(duel -> new Screens.Fault(duel.judgement().verdict(), duel.reasons()))
                .or(() -> screens.fault(label, screened));
        boolean memory = SideFailure.allOf(evidence, label).stream()
                .anyMatch(failed -> OUT_OF_MEMORY
                        .matcher(failed.failure().message() + " "
                                + failed.failure().logTail())
                        .find());
        return new Variant(
                label,
                requireNonNull(evidence.identity().added().get(label)).levels(),
                logRatios(label),
                fault.map(Screens.Fault::verdict),
                fault.map(Screens.Fault::reasons).orElse(List.of()),
                memory,
                fault.isEmpty() && !screened.sample().unscored().isEmpty());
    }

    private Optional<Duel> proof(String label) {
        return proofs.stream().filter(duel -> duel.subject().equals(label)).findFirst();
    }

    /** The answers of a variant's screen that the baseline has yet to score. */
    public List<AnswerPair> unscoredInScreen(String label) {
        Judgement screened = screens.judge(label);
        return screened.failed().isEmpty() ? screened.sample().unscored() : List.of();
    }

    @Override
    public List<Duel> duels() {
        return proofs;
    }

    @Override
    public Optional<Judgement> shown() {
        return proofs.isEmpty()
                ? Optional.empty()
                : Optional.of(proofs.getLast().judgement());
    }

    @Override
    public TuneResult result() {
        Optional<Duel> won = proofs.stream()
                .filter(duel -> duel.ended(Verdict.FASTER) && evidence.ending() != null)
                .findFirst();
        CompareResult proof = shown().map(Judgement::result).orElse(null);
        Optional<CompareResult> winning = won.map(duel -> duel.judgement().result());
        List<Finding> reasons = screens.baselineFailure()
                .map(List::of)
                .orElse(
                        won.isEmpty() && evidence.outOfTime()
                                ? List.of(Finding.timeBudgetEnded(evidence))
                                : evidence.ending() != null && proofs.stream().anyMatch(duel -> !duel.decided())
                                        ? List.of(new Finding(
                                                Code.LAUNCH_BUDGET_ENDED,
                                                "The budget of launches ended before the proof had decided."))
                                        : List.of());
        Map<String, TuneResult.Variant> variants = new LinkedHashMap<>();
        variants().stream()
                .map(this::describe)
                .sorted(Comparator.comparing((TuneResult.Variant variant) -> variant.verdict() != Verdict.FASTER)
                        .thenComparing(variant -> !variant.reasons().isEmpty())
                        .thenComparingDouble(
                                variant -> -requireNonNullElse(variant.screenedScore(), -Double.MAX_VALUE)))
                .forEachOrdered(variant -> variants.put(variant.label(), variant));
        TuneResult.Outcome outcome = evidence.ending() == null
                ? TuneResult.Outcome.UNFINISHED
                : won.isPresent()
                        ? TuneResult.Outcome.WINNER
                        : isBroken() ? TuneResult.Outcome.INVALID : TuneResult.Outcome.NO_WINNER;
        String summary = switch (outcome) {
            case UNFINISHED ->
                "The tuning is unfinished after " + Format.counted(evidence.launchCount(), "launch")
                        + "; `paceproof resume` continues it.";
            case INVALID ->
                "The tuning cannot be trusted: "
                        + Sentences.asClause(reasons.getFirst().sentence());
            case WINNER ->
                winning.orElseThrow()
                        .summary()
                        .replaceFirst(
                                "^(Simulated: )?The candidate",
                                Matcher.quoteReplacement(
                                        Format.quoted(won.orElseThrow().subject())));
            case NO_WINNER ->
                "None of the " + Format.counted(variants.size(), "variant")
                        + " that were tried was shown to be better than the baseline."
                        + reasons.stream()
                                .map(reason -> " " + reason.sentence())
                                .collect(joining());
        };
        return new TuneResult(
                evidence.header().format(),
                Job.TUNE.kind(),
                evidence.runDir(),
                evidence.spec().name(),
                outcome,
                won.map(Duel::subject).orElse(null),
                won.map(duel -> requireNonNull(variants.get(duel.subject())).command())
                        .orElse(null),
                (evidence.simulated() ? "Simulated: " : "") + summary,
                Finding.sentences(reasons),
                Finding.codes(reasons),
                proof == null ? null : proof.untested(),
                winning.map(CompareResult::warnings).orElseGet(() -> RunWarnings.before(List.of(), evidence, rules)),
                evidence.simulated(),
                evidence.ending() != null,
                evidence.spec().policy().primaryMetric(),
                winning.map(CompareResult::score).orElse(null),
                winning.map(CompareResult::scoreInterval).orElse(null),
                winning.map(CompareResult::speedup).orElse(null),
                evidence.launchCount(),
                plan.combinations(),
                figures(Side.BASELINE),
                variants,
                proof,
                TimeSpent.of(evidence, true),
                evidence.header().seed(),
                rules.version());
    }

    private TuneResult.Variant describe(Variant variant) {
        Verdict verdict = variant.out()
                .or(() -> proof(variant.label()).map(duel -> duel.judgement().verdict()))
                .orElse(variant.logRatios().isEmpty() ? Verdict.INCONCLUSIVE : Verdict.SCREENED);
        return new TuneResult.Variant(
                variant.label(),
                variant.levels(),
                verdict,
                Finding.sentences(variant.reasons()),
                Finding.codes(variant.reasons()),
                variant.outOfMemory(),
                variant.logRatios().isEmpty()
                        ? null
                        : Double.valueOf(PairTimes.score(variant.logRatios().stream()
                                .mapToDouble(ratio -> ratio)
                                .average()
                                .orElseThrow())),
                figures(variant.label()),
                plan.side(variant.label(), variant.levels()).commandLine());
    }

    private TuneResult.@Nullable Figures figures(String side) {
        List<Launch> launches = screens.timed(side).stream()
                .map(attempt -> attempt.launch(side).orElseThrow())
                .toList();
        if (launches.isEmpty()) {
            return null;
        }
        Measures load = Measures.of(launches.stream().flatMap(launch -> launch.requests(Phase.LOAD).stream()));
        Optional<Goodput.Best> goodput =
                Goodput.of(launches.getFirst(), evidence.spec().policy().ceilings());
        return new TuneResult.Figures(
                launches.size(),
                load.outputTokens()
                        * 1e6
                        / launches.stream()
                                .mapToLong(launch -> requireNonNull(
                                                launch.record().phases().get(Phase.LOAD))
                                        .durationUs())
                                .sum(),
                load.get(Metric.TTFT_MS).summary(),
                load.get(Metric.ITL_MS).summary(),
                goodput.orElse(null));
    }
}
