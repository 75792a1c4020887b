package dev.paceproof.judge.pinned;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.Judges;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.Map;

/** Ablations, and the rounds of a campaign, which stand on them. */
final class AblationCases {
    private AblationCases() {}

    private static void garbage(PlantedAnswer answer) {
        answer.partAfter(2).withMargins(5, 5, 5);
    }

    private static PlantedSide rounding(PlantedSide side) {
        return side.timedAnswers(a -> a.partAfter(4).withMargins(0.05));
    }

    private static void both(CaseList cases) {
        cases.add("every kind of variant", t -> {
            t.spec.memoryBytes = 2000L;
            t.spec.finalists = 3;
            t.add("fast").takes(0.7).scatters(0.01);
            t.add("same");
            t.add("slow").takes(1.2);
            t.add("slowest").takes(1.5);
            t.add("greedy").takes(0.5).launches(l -> l.memoryBytes = 3000L);
            t.add("wrong").takes(0.4).timedAnswers(AblationCases::garbage);
            t.add("dead").launches(PlantedLaunch::failToStart);
        });
        cases.add("nothing is faster", t -> {
            t.add("same");
            t.add("slow").takes(1.2);
        });
        cases.add("nothing is correct", t -> {
            t.add("crashes").launches(PlantedLaunch::crash);
            t.add("wrong")
                    .canaries(a -> a.say("```json\n", "{\"a\": 1}", "\n```").gradeWrong());
        });
        cases.add("nothing is decided", t -> t.add("noisy").takes(0.98).scatters(0.06));
        cases.add("rounding is scored", t -> rounding(t.add("fast").takes(0.7)).simulated = true);
        cases.add("a finalist turns wrong", t -> {
            t.spec.finalists = 1;
            t.add("cheat").takes(0.5).timedAnswers(n -> n >= 36, AblationCases::garbage);
            t.add("honest").takes(0.8);
        });
        cases.add("a finalist's pairs are saturated", t -> {
            t.add("flood").takes(0.3).launches(l -> l.saturated = true);
            t.add("honest").takes(0.8);
        });
        cases.add("the baseline crashes", t -> {
            t.add("fast").takes(0.7);
            t.baseline().inBlock(5, PlantedLaunch::crash);
        });
        cases.add("the baseline does not start", t -> {
            t.add("fast");
            t.baseline().launches(PlantedLaunch::failToStart);
        });
        cases.threshold("the error rate is divided among the seats", 1, 2, (t, seats) -> {
            t.spec.finalists = seats;
            t.spec.maxPairs = 4;
            t.add("close").takes(StrictMath.exp(-0.0145));
        });
        cases.add("its own failure", t -> {
            t.add("fast").takes(0.7);
            t.endAfter(4, Ending.Reason.OWN_FAILURE);
        });
        cases.add("unfinished", t -> {
            t.add("fast").takes(0.7);
            t.add("later");
            t.leaveUnfinishedAfter(2);
        });
        cases.add("time runs out in the finals", t -> {
            rounding(t.add("fast").takes(0.7));
            t.wrapUpAfter(5, Ending.Reason.TIME_BUDGET);
        });
        cases.add("time runs out with answers unscored", t -> {
            rounding(t.add("fast").takes(0.7));
            t.endAfter(7, Ending.Reason.TIME_BUDGET);
        });
    }

    static CaseList ablations() {
        CaseList cases = new CaseList("ablate", PlantedTrial::ablation, Judges::result);
        both(cases);
        cases.add("all checks", t -> {
            t.spec.samplingPrompts = 20;
            t.spec.riders = 6;
            t.spec.addProtocolSuite();
            t.spec.addQualitySuite(4);
            t.add("honest")
                    .takes(0.8)
                    .launches(l -> l.serverCounters.put("vllm:num_preemptions_total", 2.0))
                    .env
                    .put("KERNEL", "new");
            PlantedSide broken = t.add("broken")
                    .tasks(_ -> true, PlantedAnswer::gradeWrong)
                    .timedAnswers(a -> a.loopAfter(0).stopAfter(10).gradeWrong());
            GateCases.hotPartsAfter(broken, 20);
            broken.processEnv.put("SGLANG_SIMULATE_ACC_LEN", "3");
        });
        cases.threshold("screened only", true, false, (t, correct) -> {
            t.spec.finalists = 0;
            t.add("fast").takes(0.7).timedAnswers(_ -> !correct, AblationCases::garbage);
        });
        cases.add("lucky in the screen", t -> {
            t.add("lucky").launches(l -> l.slowdown = l.purpose == Purpose.SCREEN ? 0.5 : 0.9);
            t.add("steady").takes(0.8).scatters(0.005);
            t.add("third").takes(0.85);
        });
        cases.add("the leading finalist stays undecided", t -> {
            t.add("noisy").launches(l -> l.slowdown = l.block % 2 == 0 ? 0.4 : 1.3);
            t.add("steady").takes(0.9);
        });
        cases.add("not slower will not do", t -> {
            t.spec.require = Policy.Requirement.NOT_SLOWER;
            t.add("slow").takes(1.2);
        });
        cases.threshold("drift that is worth a warning", 1.11, 1.112, (t, factor) -> {
            t.spec.finalists = 0;
            t.add("fast").takes(0.7);
            t.baseline().inBlock(3, l -> l.slowdown = factor);
        });
        cases.add("a screen that cannot be timed", t -> {
            t.spec.primaryMetric = Policy.PrimaryMetric.TPOT_MS;
            t.add("buffered").timedAnswers(a -> a.tokensPerChunk = 20);
            t.add("fast").takes(0.7);
        });
        cases.threshold("enough answers in a screen", 4, 3, (t, topUps) -> {
            t.spec.minScoredAnswers = 10;
            t.spec.topUps = topUps;
            t.spec.finalists = 0;
            t.add("fast").takes(0.7);
        });
        cases.add("a screen is cut short", t -> {
            t.cutShort(2);
            t.add("fast").takes(0.7);
        });
        cases.add("a crash in a screen that is cut short", t -> {
            t.cutShort(2);
            t.add("crashes").launches(PlantedLaunch::crash);
            t.add("fast").takes(0.7);
        });
        cases.add("a crash in finals that are cut short", t -> {
            t.cutShort(5);
            t.add("fast").takes(0.7).launches(l -> l.block == 5 && l.attempt == 1, PlantedLaunch::crash);
        });
        for (boolean resumed : List.of(true, false)) {
            cases.add("a crash before the baseline has finished its block, resumed " + resumed, t -> {
                t.cutShort(5);
                t.add("fast").takes(0.7).launches(l -> l.block == 5 && l.attempt == 1, PlantedLaunch::crash);
                t.baseline().launches(l -> l.block == 5 && l.attempt == 1, l -> l.stopBefore(Phase.LOAD));
                t.endAfter(resumed ? 20 : 5, Ending.Reason.TIME_BUDGET);
            });
        }
        cases.add("a GPU vanishes in a screen", t -> {
            t.add("risky").takes(0.5).inBlock(2, l -> l.gpusAfter = 0);
            t.add("fast").takes(0.7);
        });
        cases.add("time runs out in the screen", t -> {
            rounding(t.add("fast").takes(0.7));
            t.add("never");
            t.wrapUpAfter(2, Ending.Reason.TIME_BUDGET);
        });
        cases.add("a start-up ceiling, and a URL", t -> {
            t.spec.startupMs = 1500.0;
            t.add("compiles").takes(0.6).launches(l -> l.startupMs = l.primedCache ? 9000 : 1000);
            t.add("remote").takes(0.7).url = "http://server.invalid";
        });
        cases.add("factors", t -> {
            t.spec.finalists = 0;
            t.spec.factors.add(new Ablation.Factor("graphs", "off", "off", List.of("on")));
            t.spec.factors.add(new Ablation.Factor("batch", "1", "1", List.of("2", "3", "4", "5")));
            for (int i = 1; i < 10; i++) {
                String graphs = i % 2 == 0 ? "off" : "on";
                int step = i / 2;
                String batch = Integer.toString(1 + step);
                PlantedSide side =
                        t.add("graphs=" + graphs + ",batch=" + batch).takes((i % 2 == 0 ? 1 : 0.8) - 0.02 * step);
                side.timedAnswers(_ -> graphs.equals("on") && batch.equals("5"), AblationCases::garbage);
                t.spec.levels.put(side.name, Map.of("graphs", graphs, "batch", batch));
            }
        });
        return cases;
    }

    static CaseList rounds() {
        CaseList cases = new CaseList(
                "round",
                () -> {
                    PlantedTrial trial = PlantedTrial.round();
                    trial.spec.primaryMetric = Policy.PrimaryMetric.WEIGHTED_TIERS;
                    return trial;
                },
                Judges::result);
        both(cases);
        cases.add("a challenger beats the leader", t -> {
            leader(t).scatters(0.01);
            t.add("better").takes(0.6).scatters(0.01);
            t.add("worse").takes(0.9);
            t.add("worst").takes(1.2);
        });
        cases.threshold("the gain over the leader", 0.0136, 0.0137, (t, ratio) -> {
            t.spec.finalists = 1;
            t.spec.maxPairs = 4;
            leader(t);
            t.add("close").takes(0.8 * StrictMath.exp(-ratio));
        });
        cases.threshold("a win that must recur", 0.6, 0.8, (t, again) -> {
            leader(t);
            t.add("lucky").launches(l -> l.slowdown = l.purpose == Purpose.CONFIRM ? again : 0.6);
        });
        cases.add("a winner crashes in its confirmation", t -> {
            leader(t);
            t.add("cheat").takes(0.4).launches(l -> l.purpose == Purpose.CONFIRM, PlantedLaunch::crash);
            t.add("honest").takes(0.6);
        });
        cases.add("the leader alone is correct", t -> {
            leader(t);
            t.add("wrong").timedAnswers(AblationCases::garbage);
        });
        cases.add("the leader is wrong", t -> {
            leader(t).timedAnswers(AblationCases::garbage);
            t.add("honest").takes(0.9);
        });
        cases.add("the leader is over budget and nothing is faster", t -> {
            t.spec.memoryBytes = 2000L;
            leader(t).launches(l -> l.memoryBytes = 3000L);
            t.add("same");
        });
        cases.add("the leader crashes in the finals", t -> {
            leader(t).inBlock(7, PlantedLaunch::crash);
            t.add("honest").takes(0.9);
        });
        cases.add("the leader cannot be judged", t -> {
            leader(t).launches(l -> l.saturated = true);
            t.add("fast").takes(0.5);
        });
        cases.add("time runs out before the leader is scored", t -> {
            rounding(leader(t));
            t.add("fast").takes(0.5);
            t.endAfter(3, Ending.Reason.TIME_BUDGET);
        });
        cases.add("time runs out in the confirmation", t -> {
            leader(t);
            t.add("fast").takes(0.5);
            t.endAfter(10, Ending.Reason.TIME_BUDGET);
        });
        cases.add("unfinished with a leader", t -> {
            leader(t);
            t.add("fast").takes(0.5);
            t.leaveUnfinishedAfter(9);
        });
        cases.threshold("the baseline slows down", 1.33, 1.34, (t, factor) -> {
            leader(t);
            t.add("same");
            t.baseline().inBlock(4, l -> l.slowdown = factor);
        });
        cases.threshold("the baseline speeds up", 0.751, 0.749, (t, factor) -> {
            t.add("same");
            t.baseline().inBlock(3, l -> l.slowdown = factor);
        });
        cases.add("failed requests are charged", t -> {
            t.spec.maxFailed = 1;
            t.spec.topUps = 1;
            t.add("drops").takes(0.5).timedAnswers(n -> n % 6 == 0, a -> a.fail("HTTP 500"));
        });
        return cases;
    }

    private static PlantedSide leader(PlantedTrial t) {
        return t.add(PlantedSpec.LEADER).takes(0.8);
    }
}
