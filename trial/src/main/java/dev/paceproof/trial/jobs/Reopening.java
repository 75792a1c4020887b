package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Continuation;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.SetAside;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.result.SearchResult;
import dev.paceproof.judge.resume.ResumeAdvice;
import dev.paceproof.judge.resume.SpoiltLaunches;
import dev.paceproof.judge.resume.Standing;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.trial.loop.BlockPlanner;
import dev.paceproof.trial.planners.BlockPlanners;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether and how a run goes on, and writes nothing.
 *
 * <p>More pairs are sound under every version of the judge, since each one's test holds however often it is looked at.
 * A verdict on the candidate is never reopened: only a run that was undecided, a first look, or invalid.
 */
final class Reopening {
    sealed interface Decision {}

    /** The run keeps its result, or goes on as it was if it has none. The note is for a run that has one. */
    record Unchanged(String note) implements Decision {}

    record Continued(Continuation continuation) implements Decision {}

    static final String FINISHED = "This run had already finished.";

    private final TrialFiles files;
    private final TrialEvidence evidence;
    private final RuleSets versions;
    private final BudgetChange change;
    private final Instant now;
    private final Continuation.Budget before;
    private final ResumeAdvice advice;

    Reopening(TrialFiles files, TrialEvidence evidence, RuleSets versions, BudgetChange change, Instant now) {
        this.files = files;
        this.evidence = evidence;
        this.versions = versions;
        this.change = change;
        this.now = now;
        before = Continuation.Budget.of(evidence.spec());
        advice = new ResumeAdvice(evidence, versions.of(evidence));
    }

    Decision decide() {
        if (Job.of(evidence.spec()) == Job.ROUND) {
            return cannot("A round is measured under its campaign's rules, and is never reopened or given more.");
        }
        if (files.folder().has(RunFolder.SIGNATURE)) {
            return cannot("Its evidence is signed as it stands.");
        }
        if (evidence.ending() == null) {
            Continuation.Budget after = budget(false);
            return after.equals(before)
                    ? new Unchanged("")
                    : withTimeLeft(continuation("unfinished", after, List.of()));
        }
        RunResult result = result(evidence);
        String outcome = result.outcomeWord();
        Standing standing = Standing.of(result);
        String howToGoOn = advice.command(standing)
                .map(command -> " Continue with: " + command)
                .orElse("");
        return switch (standing) {
            case Standing.Decided _ ->
                new Unchanged(FINISHED + (asked() ? " It is decided, so it needs no larger budget." : ""));
            case Standing.Invalid _ -> repeat(outcome, result);
            case Standing.Screened _ when before.quick() -> extend(outcome, budget(true), howToGoOn);
            case Standing.Screened _, Standing.Undecided _ ->
                asked()
                        ? extend(outcome, budget(standing instanceof Standing.Screened), howToGoOn)
                        : new Unchanged(FINISHED + howToGoOn);
        };
    }

    private Decision extend(String outcome, Continuation.Budget after, String howToGoOn) {
        Continuation continuation = continuation(outcome, after, List.of());
        BlockPlanner.Next next =
                BlockPlanners.of(evidence.continuedBy(continuation), versions).next(leftMs(continuation));
        if (next instanceof BlockPlanner.End || after.equals(before)) {
            boolean time = next instanceof BlockPlanner.End end
                    ? end.reason() == Ending.Reason.TIME_BUDGET
                    : evidence.outOfTime();
            throw refusal((time
                            ? tooLittleTime(continuation)
                            : "It has had " + Format.counted(advice.pairsDone(), "pair")
                                    + ", and this budget buys it no more. Raise --max-pairs.")
                    + howToGoOn);
        }
        return continued(continuation);
    }

    private Decision repeat(String outcome, RunResult result) {
        List<SetAside> spoilt = SpoiltLaunches.of(evidence);
        if (spoilt.isEmpty() && requireNonNull(evidence.ending()).reason() != Ending.Reason.OWN_FAILURE) {
            return cannot(
                    "No launch made it invalid, so repeating one would not fix it. Start a new run, or try another policy with `paceproof rejudge`.");
        }
        Continuation continuation = continuation(outcome, budget(false), spoilt);
        Set<String> erased = failedGates(result);
        erased.removeAll(failedGates(result(evidence.continuedBy(continuation))));
        // A failure that rests on no spoilt block stands as it is, and gives the verdict.
        return erased.isEmpty()
                ? withTimeLeft(continuation)
                : cannot("A gate failed in the very blocks that would be repeated, and that is never set aside: "
                        + String.join(", ", erased) + ". Start a new run.");
    }

    /** A ceiling is left out: it condemns no answer, and a saturated client alone can break it. */
    private static Set<String> failedGates(RunResult result) {
        Map<String, Map<String, Gate>> bySide = new TreeMap<>();
        switch (result) {
            case CompareResult own -> bySide.put(Side.CANDIDATE, own.gates());
            case QualificationResult own -> bySide.put(Side.CANDIDATE, own.gates());
            case AblationResult own -> own.variants().forEach((label, variant) -> bySide.put(label, variant.gates()));
            case RoundResult _, CheckResult _, BenchResult _, SearchResult _ -> {}
        }
        Set<String> failed = new TreeSet<>();
        bySide.forEach((side, gates) -> gates.forEach((name, gate) -> {
            if (gate.hasFailed() && gate.ceilings() == null) {
                failed.add(name + " of " + Format.quoted(side));
            }
        }));
        return failed;
    }

    /** A number of pairs or of finalists asks for a proof. More time alone only finishes a first look or a screen that lacked it. */
    private Continuation.Budget budget(boolean screened) {
        boolean proof = screened || change.maxPairs() != null || change.finalists() != null;
        return new Continuation.Budget(
                before.quick() && !proof,
                maxPairs(),
                change.maxTimeMs() != null ? change.maxTimeMs() : before.maxTimeMs(),
                finalists(proof));
    }

    private int maxPairs() {
        Integer given = change.maxPairs();
        Policy policy = evidence.spec().policy();
        if (given == null || given == before.maxPairs()) {
            return before.maxPairs();
        }
        if (policy.untimed()) {
            throw refusal("It times nothing, and takes one pair. Leave out --max-pairs.");
        }
        int fewest = Math.max(policy.minPairs(), advice.pairsDone() / 2 * 2 + 2);
        if (given < fewest) {
            throw refusal("--max-pairs counts all its pairs, of which it has had " + advice.pairsDone()
                    + ", and the next decision needs " + fewest + ". Raise it to " + fewest + " or more.");
        }
        return given;
    }

    private @Nullable Integer finalists(boolean proof) {
        Integer given = change.finalists();
        Integer seats = before.finalists();
        int variants = evidence.spec().sides().size() - 1;
        if (seats != null && seats == 0 && proof) {
            if (given != null && given == 0) {
                throw refusal("With --finalists 0 no variant gets a pair. Give 1 or more.");
            }
            return given == null ? advice.finalists() : Math.min(given, variants);
        }
        if (given != null && (seats == null || Math.min(given, variants) != seats)) {
            // The finalists share the error rate, so their number is fixed before any has a pair.
            throw refusal("--finalists is for an ablation that began with --screen, and has none yet. Leave it out.");
        }
        return seats;
    }

    private Continuation continuation(String outcome, Continuation.Budget after, List<SetAside> setAside) {
        Function<Integer, Continuation> afterBlock = block -> new Continuation(
                now,
                outcome,
                block,
                evidence.launchCount(),
                evidence.elapsedMs(),
                evidence.outOfTime(),
                before,
                after,
                setAside);
        return afterBlock.apply(evidence.continuedBy(afterBlock.apply(0)).lastBlock());
    }

    private Decision withTimeLeft(Continuation continuation) {
        if (leftMs(continuation) <= 0) {
            throw refusal(tooLittleTime(continuation));
        }
        return continued(continuation);
    }

    private Decision continued(Continuation continuation) {
        if (files.folder().finished() && files.hasLeftovers()) {
            throw refusal("A file was added to its blocks after it ended. `paceproof verify` names it.");
        }
        return new Continued(continuation);
    }

    private static long leftMs(Continuation continuation) {
        Long budgetMs = continuation.after().maxTimeMs();
        return budgetMs == null ? Long.MAX_VALUE : budgetMs - continuation.elapsedMs();
    }

    private static String tooLittleTime(Continuation continuation) {
        return "It has taken " + Format.duration(continuation.elapsedMs()) + " of a budget of "
                + Format.duration(requireNonNullElse(continuation.after().maxTimeMs(), 0L))
                + ", which leaves too little. Raise --max-time, which counts the whole run.";
    }

    private RunResult result(TrialEvidence of) {
        return BlockPlanners.of(of, versions).result();
    }

    private boolean asked() {
        return !change.equals(BudgetChange.NONE);
    }

    /** With no new budget, `resume` gives a finished run's result again, as it does of any other. */
    private Decision cannot(String why) {
        if (asked()) {
            throw refusal(why);
        }
        return new Unchanged(FINISHED + " " + why);
    }

    private InputException refusal(String why) {
        return new InputException(evidence.runDir() + " cannot be continued. " + why);
    }
}
