package dev.paceproof.judge.search;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.repeats.RunWarnings;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.TryResult;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges one attempt: a screen against remembered launches of the best, then fresh pairs, then one pair with the original. */
public final class TryJudgement implements SearchJudgement {
    private final TrialEvidence evidence;
    private final RuleSet rules;
    private final TryPlan plan;
    private final Screens screens;
    private final TryRule rule;
    private final List<Duel> duels = new ArrayList<>();
    private final List<Finding> reasons = new ArrayList<>();
    private final Step step;
    private Verdict verdict = Verdict.INCONCLUSIVE;
    private @Nullable Judgement shown;

    TryJudgement(TrialEvidence evidence, RuleSet rules, TryPlan plan) {
        this.evidence = evidence;
        this.rules = rules;
        this.plan = plan;
        screens = new Screens(evidence, rules);
        TryPlan.Memory memory = plan.memory();
        List<Double> best = screens.figures(Side.BASELINE);
        rule = new TryRule(
                memory == null ? List.of() : memory.figures(),
                best.stream().skip(memory == null ? 0 : 1).toList(),
                has(Side.CANDIDATE) ? screens.figures(Side.CANDIDATE) : List.of(),
                memory != null && (memory.doubted() || hostChanged()),
                evidence.spec().policy().minGain());
        step = decide();
    }

    public Step step() {
        return step;
    }

    private boolean has(String label) {
        return evidence.identity().added().containsKey(label);
    }

    /** Whether other work on the host differs by half a core between the remembered launch and the candidate's. */
    private boolean hostChanged() {
        List<Double> cores = Stream.of(Side.BASELINE, Side.CANDIDATE)
                .flatMap(side -> evidence.launches(side).stream().limit(1))
                .flatMap(launch ->
                        Optional.ofNullable(launch.record().telemetry()).map(Telemetry::foreignCores).stream())
                .toList();
        return cores.size() == 2 && Math.abs(cores.getFirst() - cores.getLast()) > 0.5;
    }

    private Step decide() {
        if (!has(Side.CANDIDATE)) {
            return new Step.Add(Side.CANDIDATE, Map.of());
        }
        Duel proof = Duel.of(
                evidence,
                rules,
                TryRule.stopping(
                        rules.stopping(),
                        plan.failedProofs(),
                        evidence.spec().policy().minGain()),
                Side.BASELINE,
                Side.CANDIDATE,
                Purpose.PAIR);
        if (!proof.began()) {
            Optional<Step> screening = screen();
            if (screening.isPresent()) {
                return screening.get();
            }
        }
        duels.add(proof);
        shown = proof.judgement();
        if (!proof.decided()) {
            return new Step.Compare(proof, "proof");
        }
        return plan.original() == null || !proof.ended(Verdict.FASTER)
                ? conclude(proof.judgement().verdict(), proof.reasons())
                : holdToOriginal(proof);
    }

    /** Nothing once the change has earned its pairs. */
    private Optional<Step> screen() {
        Optional<Finding> broken = screens.baselineFailure();
        if (broken.isPresent()) {
            return Optional.of(conclude(Verdict.INVALID, List.of(broken.get())));
        }
        Judgement screened = screens.judge(Side.CANDIDATE);
        Optional<Screens.Fault> fault = screens.fault(Side.CANDIDATE, screened);
        if (fault.isPresent()) {
            shown = screened;
            return Optional.of(conclude(fault.get().verdict(), fault.get().reasons()));
        }
        return switch (rule.next()) {
            case SCREEN_BEST -> Optional.of(new Step.Screen(Side.BASELINE, Side.BASELINE, plan.screenSeed(), "screen"));
            case SCREEN_CANDIDATE ->
                Optional.of(new Step.Screen(Side.BASELINE, Side.CANDIDATE, plan.screenSeed(), "screen"));
            case GIVE_UP ->
                Optional.of(
                        conclude(
                                Verdict.SCREENED,
                                List.of(
                                        new Finding(
                                                Code.NOT_PROMISING,
                                                "It is not promising: in "
                                                        + Format.counted(
                                                                rule.candidate().size(), "launch") + " it took "
                                                        + change(PairTimes.score(rule.logGain())) + " than the best's "
                                                        + (rule.fresh().isEmpty() ? "remembered launches" : "launch")
                                                        + ". That is no proof of its speed, and its output was only partly checked."))));
            case PROVE -> Optional.empty();
        };
    }

    /** Small losses of fidelity add up over promotions, so the gates are applied against the original too. */
    private Step holdToOriginal(Duel proof) {
        if (!has(TryPlan.ORIGINAL)) {
            return new Step.Add(TryPlan.ORIGINAL, Map.of());
        }
        String unavailable = requireNonNull(evidence.identity().added().get(TryPlan.ORIGINAL))
                .unavailable();
        if (unavailable != null) {
            return conclude(
                    Verdict.INVALID,
                    List.of(new Finding(
                            Code.BASELINE_FAILED, "The ledger's original can no longer be launched. " + unavailable)));
        }
        Duel total = Duel.of(evidence, rules, rules.stopping(), TryPlan.ORIGINAL, Side.CANDIDATE, Purpose.CONFIRM);
        duels.add(total);
        Judgement against = total.judgement();
        if (!against.invalid().isEmpty() || !against.failed().isEmpty()) {
            shown = against;
            return conclude(
                    against.verdict(),
                    total.reasons().stream()
                            .map(reason -> reason.reworded(sentence -> sentence + " (against the ledger's original)"))
                            .toList());
        }
        return against.times().isEmpty() || !total.unscored().isEmpty()
                ? new Step.Look(total, "against the original")
                : conclude(Verdict.FASTER, proof.reasons());
    }

    private Step conclude(Verdict reached, List<Finding> because) {
        verdict = reached;
        reasons.addAll(because);
        return Step.STOP;
    }

    private String change(double score) {
        return Format.percent(Math.abs(score))
                + (score >= 0 ? " less " : " more ")
                + evidence.spec().policy().primaryMetric().resource();
    }

    @Override
    public List<Duel> duels() {
        return duels;
    }

    @Override
    public Optional<Judgement> shown() {
        return Optional.ofNullable(shown);
    }

    @Override
    public TryResult result() {
        boolean promoted = verdict == Verdict.FASTER && evidence.ending() != null;
        List<Finding> why = step instanceof Step.Stop || !evidence.outOfTime()
                ? reasons
                : List.of(Finding.timeBudgetEnded(evidence));
        CompareResult proof =
                duels.isEmpty() ? null : duels.getFirst().judgement().result();
        TrialEvidence own = evidence.narrowedTo(
                evidence.spec(),
                evidence.attempts().stream().skip(plan.memory() == null ? 0 : 1).toList());
        List<Attempt> ofBest = screens.timed(Side.BASELINE);
        TryPlan.Memory memory = ofBest.isEmpty() || rule.memory().isEmpty()
                ? null
                : new TryPlan.Memory(
                        "",
                        ofBest.getLast().block(),
                        ofBest.getLast().number(),
                        rule.memory(),
                        rule.fresh().isEmpty() ? requireNonNull(plan.memory()).attemptsSince() + 1 : 0,
                        rule.fresh().isEmpty() && (rule.looksMuchWorse() || (proof != null && !promoted)));
        return new TryResult(
                evidence.header().format(),
                Job.TRY.kind(),
                evidence.runDir(),
                evidence.spec().name(),
                plan.number(),
                plan.note(),
                verdict,
                promoted,
                (evidence.simulated() ? "Simulated: " : "") + summary(promoted, why, proof),
                Finding.sentences(why),
                Finding.codes(why),
                proof == null ? null : proof.untested(),
                warnings(proof),
                evidence.simulated(),
                evidence.ending() != null,
                evidence.spec().policy().primaryMetric(),
                rule.candidate().isEmpty() ? null : Double.valueOf(PairTimes.score(rule.logGain())),
                proof == null ? null : proof.score(),
                proof == null ? null : proof.scoreInterval(),
                proof == null ? null : proof.speedup(),
                own.launchCount(),
                plan.parent(),
                promoted
                        ? new TryPlan.Best(
                                plan.number(),
                                plan.note(),
                                plan.candidate().commandLine(),
                                plan.candidate()
                                        .origin()
                                        .map(origin -> origin.source().commit())
                                        .orElse(null))
                        : plan.parent(),
                promoted ? total() : null,
                plan.repeatOf(),
                rule.drift().isPresent(),
                memory,
                proof,
                TimeSpent.of(own, true),
                evidence.header().seed(),
                rules.version());
    }

    private TryResult.Total total() {
        CompareResult against = duels.getLast().judgement().result();
        return new TryResult.Total(
                requireNonNull(against.score()),
                against.scoreInterval(),
                requireNonNull(against.speedup()),
                against.pairs());
    }

    private String summary(boolean promoted, List<Finding> why, @Nullable CompareResult proof) {
        if (evidence.ending() == null) {
            return "Attempt " + plan.number() + " is unfinished; `paceproof resume` continues it.";
        }
        if (promoted) {
            return "Attempt " + plan.number() + " is the new best. "
                    + requireNonNull(proof).summary().replace("Simulated: ", "");
        }
        String lead = "Attempt " + plan.number() + " is not promoted. ";
        if (proof != null
                && proof.score() != null
                && Set.of(Verdict.SLOWER, Verdict.EQUIVALENT, Verdict.INCONCLUSIVE)
                        .contains(verdict)) {
            return lead + "In " + Format.counted(proof.pairs(), "fresh pair") + " it took " + change(proof.score())
                    + " than the best, which proves no gain.";
        }
        return lead + why.getFirst().sentence();
    }

    private List<String> warnings(@Nullable CompareResult proof) {
        List<String> warnings = new ArrayList<>();
        Optional.ofNullable(plan.repeatOf())
                .ifPresent(earlier -> warnings.add(
                        earlier == plan.parent().attempt()
                                ? "This is a repeat: nothing differs from the best so far."
                                : earlier == 0
                                        ? "This is a repeat: nothing differs from the original."
                                        : "This is a repeat: attempt " + earlier + " tried the very same change."));
        rule.drift()
                .ifPresent(ratio -> warnings.add("The host has drifted: the best now takes " + change(1 - ratio)
                        + " than was remembered, so the remembered launches no longer count."
                        + (requireNonNull(plan.memory()).attemptsSince() > 0
                                ? " The last "
                                        + Format.counted(
                                                requireNonNull(plan.memory()).attemptsSince(), "attempt")
                                        + " went by them, and may be worth trying again."
                                : "")));
        warnings.addAll(proof == null ? RunWarnings.before(List.of(), evidence, rules) : proof.warnings());
        return warnings;
    }
}
