package dev.paceproof.judge.resume;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The command that takes a finished run further. */
public record ResumeAdvice(TrialEvidence evidence, RuleSet rules) {

    /** The command for a result to hold. Null where the run cannot go on, and under a version that does not give it. */
    public @Nullable String inResult(Standing standing) {
        return rules.asks(Procedure.RESUME_COMMAND) && evidence.ending() != null
                ? command(standing).orElse(null)
                : null;
    }

    public Optional<String> command(Standing standing) {
        String resume = "paceproof resume " + ShellWords.quote(evidence.runDir());
        return switch (standing) {
            case Standing.Decided _ -> Optional.empty();
            case Standing.Invalid _ -> SpoiltLaunches.of(evidence).isEmpty() ? Optional.empty() : Optional.of(resume);
            case Standing.Screened _ ->
                Optional.of(resume
                        + (evidence.spec().plan() instanceof Ablation ? " --finalists " + finalists() : "")
                        + time(policy().maxPairs()));
            case Standing.Undecided(OptionalInt morePairs) -> {
                int pairs = pairsWanted(morePairs);
                String flags = (pairs > policy().maxPairs() ? " --max-pairs " + pairs : "") + time(pairs);
                yield Optional.of(resume + flags).filter(_ -> !flags.isEmpty());
            }
        };
    }

    /** How many variants of a screen get pairs, unless the user says. */
    public int finalists() {
        return Math.min(Ablation.USUAL_FINALISTS, evidence.spec().sides().size() - 1);
    }

    /** The most that any one side has had with the baseline. */
    public int pairsDone() {
        return (int) evidence.spec().sides().stream()
                .skip(1)
                .mapToLong(side -> evidence.pairedOrders().stream()
                        .filter(order -> order.contains(side.name()))
                        .count())
                .max()
                .orElse(0);
    }

    /** Half as many again as foreseen, since the forecast is as often short as not, and a trial stops once it has decided. */
    private int pairsWanted(OptionalInt morePairs) {
        int done = pairsDone();
        if (policy().untimed() || (morePairs.isEmpty() && done < policy().maxPairs())) {
            return policy().maxPairs();
        }
        int more = morePairs.isPresent() ? Math.ceilDiv(3 * morePairs.getAsInt(), 2) : done;
        return Math.max(policy().maxPairs(), Math.min(Policy.MOST_PAIRS, Math.ceilDiv(done + more, 2) * 2));
    }

    /** Nothing where the budget of time, if there is one, holds that many pairs at the pace so far. */
    private String time(int pairs) {
        Long budgetMs = policy().maxTimeMs();
        if (budgetMs == null) {
            return "";
        }
        List<BlockRecord> blocks = evidence.closedBlocks();
        long launchMs = (long) blocks.stream()
                .mapToLong(block -> block.durationMs() / block.order().size())
                .average()
                .orElse(0);
        int sides = evidence.spec().plan() instanceof Ablation plan
                ? 1 + Math.max(plan.finalists(), finalists())
                : evidence.spec().sides().size();
        long neededMs = evidence.elapsedMs() + (Math.max(0, pairs - pairsDone()) + 1L) * sides * launchMs;
        long wantedMs = evidence.outOfTime() ? Math.max(neededMs, 2 * budgetMs) : neededMs;
        return wantedMs <= budgetMs ? "" : " --max-time " + Math.ceilDiv(wantedMs, 60_000) + "m";
    }

    private Policy policy() {
        return evidence.spec().policy();
    }
}
