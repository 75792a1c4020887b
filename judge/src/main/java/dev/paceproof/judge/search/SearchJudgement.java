package dev.paceproof.judge.search;

import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.evidence.spec.SearchPlan;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.SearchResult;
import dev.paceproof.judge.rules.RuleSet;
import java.util.List;
import java.util.Optional;

/** What every search's judge can say. Like the others, it is a pure function of the evidence. */
public sealed interface SearchJudgement permits TryJudgement, BisectJudgement, TuneJudgement {
    static SearchJudgement of(TrialEvidence evidence, RuleSet rules) {
        return switch (evidence.spec().plan(SearchPlan.class)) {
            case TryPlan plan -> new TryJudgement(evidence, rules, plan);
            case BisectPlan plan -> new BisectJudgement(evidence, rules, plan);
            case TunePlan plan -> new TuneJudgement(evidence, rules, plan);
        };
    }

    /** The comparisons that have begun, in order. */
    List<Duel> duels();

    /** The comparison that shows the outcome best, for a report. */
    Optional<Judgement> shown();

    SearchResult result();
}
