package dev.paceproof.judge.pinned;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.Judges;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.Locale;
import java.util.function.IntPredicate;

/** Checks of one server. */
final class CheckCases {
    private CheckCases() {}

    private static void both(CaseList cases) {
        cases.add("honest", t -> {
            t.spec.samplingPrompts = 8;
            t.spec.addProtocolSuite();
            t.spec.addQualitySuite(6);
        });
        cases.add("simulated, with another model", t -> {
            t.candidate().simulated = true;
            t.candidate().model = "other";
        });
        cases.add("stopped before its launch", t -> {
            t.spec.samplingPrompts = 8;
            t.spec.addProtocolSuite();
            t.spec.addQualitySuite(2);
            t.leaveUnfinishedAfter(0);
        });
        cases.add("does not answer", t -> t.candidate().launches(PlantedLaunch::failToStart));
        cases.add("dies under load", t -> t.candidate().launches(PlantedLaunch::crash));
        cases.threshold("a task's request that is refused or hangs", "HTTP 400", "timed out", (t, error) -> {
            t.spec.addQualitySuite(4);
            t.sides().forEach(side -> side.tasks(i -> i == 2, a -> a.fail(error)));
        });
        cases.add("always greedy", t -> {
            t.spec.samplingPrompts = 20;
            GateCases.hotPartsAfter(t.candidate(), 20);
        });
        cases.add("fails a protocol task", t -> {
            t.spec.addProtocolSuite();
            t.candidate().tasks(i -> i == 1, PlantedAnswer::gradeWrong);
        });
        cases.add("fails a protocol task that needs skill", t -> {
            t.spec.addProtocolSuite();
            t.candidate().tasks(i -> i == 3, a -> a.partAfter(1).gradeWrong());
        });
        cases.add("can run no protocol task", t -> {
            t.spec.addProtocolSuite();
            t.candidate().tasks(_ -> true, a -> a.grade = CheckOutcome.Status.NOT_RUN);
        });
        cases.add("fails most quality tasks", t -> GateCases.losesAndGains(t, 12, 10, 0));
        cases.add(
                "gets every canary wrong",
                t -> t.candidate().canaries(a -> a.partAfter(3).gradeWrong()));
    }

    static CaseList alone() {
        CaseList cases = new CaseList("check alone", PlantedTrial::check, Judges::checkAlone);
        both(cases);
        cases.threshold(
                "answers that loop",
                3,
                4,
                (t, count) -> t.candidate().timedAnswers(n -> n < count, a -> a.loopAfter(0)));
        cases.threshold(
                "the repeats that make a loop",
                3,
                4,
                (t, repeats) -> t.candidate().timedAnswers(a -> a.say(" again".repeat(repeats))));
        cases.threshold(
                "the length that makes a loop",
                11,
                12,
                (t, length) -> t.candidate().timedAnswers(a -> a.say("!".repeat(length))));
        cases.threshold(
                "the longest piece of a loop",
                121,
                120,
                (t, length) -> t.candidate()
                        .timedAnswers(a -> a.say((String.join("", a.words) + "abcdefghijklmnopqrstuvwxyz")
                                .substring(0, length)
                                .repeat(4))));
        cases.threshold(
                "a weak answer that is to the point",
                1,
                0,
                (t, kept) -> t.candidate().canaries(a -> {
                    if (a.index == 1) {
                        a.partAfter(kept).gradeWrong();
                    }
                }));
        cases.add(
                "a weak answer that loops",
                t -> t.candidate().canaries(a -> {
                    if (a.index == 1) {
                        a.loopAfter(1).gradeWrong();
                    }
                }));
        cases.threshold(
                "a weak answer that wavers",
                2.0,
                2.01,
                (t, margin) -> t.candidate()
                        .canaries(a -> a.runnerUpMargin = margin)
                        .answers(
                                a -> a.phase == Phase.CANARY_AFTER && a.index == 1,
                                a -> a.partAfter(3).gradeWrong()));
        cases.threshold("departures when cold", 16, 17, (t, departures) -> {
            t.spec.samplingPrompts = 20;
            t.candidate().answers(a -> a.phase == Phase.SAMPLING_COLD && a.index < departures, a -> a.partAfter(0));
        });
        cases.threshold("the rate when cold", 16, 15, (t, kept) -> {
            t.spec.samplingPrompts = 4;
            GateCases.hotPartsAfter(t.candidate(), 9);
            t.candidate().answers(Phase.SAMPLING_COLD, a -> a.partAfter(kept));
        });
        return cases;
    }

    private static void parting(PlantedTrial t, IntPredicate which, double margin) {
        t.spec.requests = 24;
        t.baseline().timedAnswers(a -> a.runnerUpMargin = margin);
        t.candidate().timedAnswers(which, a -> a.partAfter(4));
    }

    static CaseList againstReference() {
        CaseList cases = new CaseList("check against a reference", PlantedTrial::check, Judges::checkAgainstReference);
        both(cases);
        cases.threshold("a near-tie", 0.5, 0.51, (t, margin) -> parting(t, _ -> true, margin));
        cases.threshold("a lossy near-tie", 1.75, 1.76, (t, margin) -> {
            t.spec.lossy(0.25);
            parting(t, _ -> true, margin);
        });
        cases.threshold("a near-tie before a repeat penalty", 2.5, 2.51, (t, margin) -> {
            t.baseline().dialect = "ollama";
            parting(t, _ -> true, margin);
        });
        cases.threshold("large margins", 1, 2, (t, count) -> parting(t, n -> n < count, 5));
        cases.threshold("the size of a large margin", 2.0, 2.01, (t, margin) -> parting(t, n -> n < 2, margin));
        cases.bet("partings at no near-tie", 0, 6, (t, suspect, _) -> parting(t, suspect, 1));
        cases.bet("lossy partings at no near-tie", 12, 10, (t, suspect, _) -> {
            t.spec.lossy(0.05);
            parting(t, suspect, 1);
        });
        cases.bet(
                "partings with no margins",
                0,
                6,
                (t, suspect, _) -> t.candidate().timedAnswers(suspect, a -> a.partAfter(0)));
        cases.bet("lossy partings with no margins", 0, 14, (t, suspect, _) -> {
            t.spec.requests = 16;
            t.spec.lossy(0.1);
            t.candidate().timedAnswers(suspect, a -> a.partAfter(0));
        });
        cases.add("late partings with no margins", t -> t.candidate().timedAnswers(a -> a.partAfter(1)));
        cases.threshold("exact", 20, 19, (t, kept) -> {
            t.spec.fidelity = Policy.Fidelity.EXACT;
            t.candidate().timedAnswers(n -> n == 3, a -> a.partAfter(kept));
        });
        cases.add("tasks that part far from the reference", t -> {
            t.spec.addQualitySuite(4);
            t.baseline().tasks(_ -> true, a -> a.runnerUpMargin = 4.0);
            t.candidate().tasks(i -> i < 2, a -> a.partAfter(2));
        });
        cases.add("loops", t -> t.candidate().timedAnswers(a -> a.loopAfter(1)));
        for (String dialect : GateCases.DIALECTS) {
            cases.add("one short answer from " + dialect.toUpperCase(Locale.ROOT), t -> {
                t.candidate().dialect = dialect;
                t.candidate().timedAnswers(n -> n == 3, a -> a.stopAfter(5));
            });
        }
        return cases;
    }
}
