package dev.paceproof.judge.pinned;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.Judges;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;

/** Comparisons that turn on speed, ceilings, blame and budgets. */
final class SpeedCases {
    private SpeedCases() {}

    static CaseList all() {
        CaseList cases = new CaseList("compare", PlantedTrial::compare, Judges::result);
        stopping(cases);
        equalWork(cases);
        ceilings(cases);
        blame(cases);
        endings(cases);
        warnings(cases);
        return cases;
    }

    /** With no scatter, the interval of four pairs reaches 0.003607 to either side of the mean log-ratio. */
    private static void atFourPairs(
            CaseList cases, String name, Policy.Requirement require, double within, double beyond) {
        cases.threshold(name, within, beyond, (t, logRatio) -> {
            t.spec.require = require;
            t.spec.maxPairs = 4;
            t.candidate().takes(StrictMath.exp(-logRatio));
        });
    }

    private static void stopping(CaseList cases) {
        atFourPairs(cases, "minimum gain", Policy.Requirement.FASTER, 0.0136, 0.0137);
        atFourPairs(cases, "minimum loss", Policy.Requirement.FASTER, -0.0135, -0.0136);
        atFourPairs(cases, "minimum gain where not slower will do", Policy.Requirement.NOT_SLOWER, 0.0136, 0.0137);
        atFourPairs(cases, "shown to be within the tolerance", Policy.Requirement.NOT_SLOWER, -0.0451, -0.0453);
        atFourPairs(cases, "shown to be outside the tolerance", Policy.Requirement.NOT_SLOWER, -0.0523, -0.0525);
        cases.threshold(
                "equivalent before the last pair",
                0.0064,
                0.0065,
                (t, ratio) -> t.candidate().takes(StrictMath.exp(-ratio)));
        for (int sign : List.of(1, -1)) {
            cases.threshold(
                    "equivalent inside the tolerance, sign " + sign,
                    sign > 0 ? 0.0476 : -0.0451,
                    sign > 0 ? 0.0478 : -0.0453,
                    (t, ratio) -> {
                        t.spec.minGain = 0.1;
                        t.spec.maxPairs = 4;
                        t.candidate().takes(StrictMath.exp(-ratio));
                    });
        }
        for (Policy.Requirement require : Policy.Requirement.values()) {
            for (double factor : List.of(0.7, 0.95, 1.0, 1.04, 1.3)) {
                for (double deviation : List.of(0.01, 0.05)) {
                    cases.add("scatter of " + deviation + " around " + factor + ", requiring " + require, t -> {
                        t.spec.require = require;
                        t.spec.maxPairs = 12;
                        t.baseline().scatters(deviation);
                        t.candidate().takes(factor).scatters(deviation);
                    });
                }
            }
        }
        cases.add("a full-size trial", t -> {
            t.spec.requests = 16;
            t.spec.minPairs = 6;
            t.spec.maxPairs = 20;
            t.spec.minScoredAnswers = 90;
            t.spec.riders = 2;
            t.spec.samplingPrompts = 8;
            t.spec.addProtocolSuite();
            t.spec.addQualitySuite(12);
            t.candidate()
                    .takes(0.8)
                    .scatters(0.02)
                    .timedAnswers(n -> n % 3 == 0, a -> a.partAfter(5).withMargins(0.05));
        });
        for (String side : List.of(Side.BASELINE, Side.CANDIDATE)) {
            cases.threshold("two speeds of the " + side, 1.24, 1.26, (t, factor) -> {
                t.spec.maxPairs = 12;
                t.candidate().takes(0.3);
                t.side(side).inBlock(2, l -> l.slowdown *= factor);
            });
        }
        cases.threshold("two speeds against the width of a group", 1.21, 1.19, (t, width) -> {
            t.candidate().takes(0.1).inBlock(1, l -> l.slowdown /= width).inBlock(2, l -> l.slowdown *= 1.44);
        });
        cases.threshold("two speeds that both sides share", 1.56, 1.54, (t, own) -> {
            t.baseline().inBlock(2, l -> l.slowdown *= 2.4);
            t.candidate().takes(0.1).inBlock(2, l -> l.slowdown *= own);
        });
        cases.add("two speeds at the last pair", t -> {
            t.spec.maxPairs = 4;
            t.candidate().takes(0.1).inBlock(3, l -> l.slowdown *= 1.5);
        });
    }

    private static void equalWork(CaseList cases) {
        for (Policy.PrimaryMetric metric : List.of(
                Policy.PrimaryMetric.DURATION_S,
                Policy.PrimaryMetric.E2E_FROM_SCHEDULE_MS,
                Policy.PrimaryMetric.E2E_MS,
                Policy.PrimaryMetric.TTFT_MS,
                Policy.PrimaryMetric.TPOT_MS,
                Policy.PrimaryMetric.WEIGHTED_TIERS,
                Policy.PrimaryMetric.MEDIAN_REQUEST)) {
            cases.add("uneven requests by " + metric, t -> {
                t.spec.primaryMetric = metric;
                t.spec.requests = 7;
                t.baseline().timedAnswers(a -> {
                    a.firstTokenMs = 20 + 30 * (a.index % 2);
                    a.queuedMs = 7 * a.index;
                });
                t.candidate().timedAnswers(a -> {
                    a.firstTokenMs = 45;
                    a.tokenMs = 6 + a.index % 3;
                    a.queuedMs = 2 * a.index;
                    a.tokensPerChunk = 3;
                    a.reasoningChunks = 2;
                });
            });
            cases.add("shorter, longer and failed answers by " + metric, t -> {
                t.spec.primaryMetric = metric;
                t.spec.maxFailed = 1;
                t.spec.topUps = 1;
                t.spec.fixedLength = false;
                t.baseline()
                        .timedAnswers(n -> n % 6 == 1, a -> a.stopAfter(12))
                        .timedAnswers(n -> n % 6 == 5, a -> a.tokenMs = 30);
                t.candidate()
                        .takes(0.4)
                        .timedAnswers(n -> n % 6 == 2, a -> a.stopAfter(17))
                        .timedAnswers(n -> n % 12 == 5 || n % 12 == 9, a -> a.fail("HTTP 500"));
            });
        }
        for (double factor : List.of(0.5, 2.0)) {
            for (int chunk : List.of(1, 20)) {
                cases.add("stopping early at a pace of " + factor + " in chunks of " + chunk, t -> {
                    t.candidate().dialect = "ollama";
                    t.candidate().takes(factor).timedAnswers(a -> a.stopAfter(5));
                    t.side(factor < 1 ? Side.BASELINE : Side.CANDIDATE).timedAnswers(a -> a.tokensPerChunk = chunk);
                });
            }
        }
        cases.add("time per token cannot be measured", t -> {
            t.spec.primaryMetric = Policy.PrimaryMetric.TPOT_MS;
            t.candidate().timedAnswers(n -> n >= 12, a -> a.tokensPerChunk = 20);
        });
        cases.add("empty answers are incorrect though they cannot be timed", t -> {
            t.spec.primaryMetric = Policy.PrimaryMetric.TTFT_MS;
            t.candidate().timedAnswers(a -> a.say());
        });
        cases.add("the sides were sent different prompts", t -> t.candidate().timedAnswers(a -> a.prompt = "another"));
    }

    private static void ceilings(CaseList cases) {
        cases.threshold("memory ceiling", 1000L, 999L, (t, limit) -> t.spec.memoryBytes = limit);
        cases.threshold("GPU memory ceiling", 5000L, 4999L, (t, limit) -> {
            t.spec.gpuMemoryBytes = limit;
            t.candidate().takes(0.8).launches(l -> l.gpuMemoryBytes = l.block == 3 ? 5000L : 4000L);
        });
        cases.add("GPU memory was not measured", t -> t.spec.gpuMemoryBytes = 1L);
        cases.threshold("start-up ceiling", 1300.0, 1299.0, (t, limit) -> {
            t.spec.startupMs = limit;
            t.candidate().takes(0.8).launches(l -> l.startupMs = l.block == 1 ? 600_000 : 1000 + 100L * l.block);
        });
        cases.threshold("start-up where every launch fills its cache", 1000.0, 999.0, (t, limit) -> {
            t.spec.startupMs = limit;
            t.candidate().launches(l -> l.primedCache = true);
        });
        cases.threshold("samples over a first-token ceiling", 2, 3, (t, over) -> {
            t.spec.ttftP99Ms = 20.0;
            t.candidate().takes(0.5).timedAnswers(n -> n % 2 == 0 && n < 2 * over, a -> a.firstTokenMs = 42);
        });
        cases.threshold("a first token right at its ceiling", 10.0, 9.999, (t, limit) -> t.spec.ttftP99Ms = limit);
        cases.threshold("samples that establish an inter-token ceiling", 8, 6, (t, requests) -> {
            t.spec.requests = requests;
            t.spec.itlP99Ms = 9.0;
            t.candidate().takes(0.8);
        });
        cases.threshold("a tier's own ceiling", 60.0, 40.0, (t, limit) -> {
            t.spec.ttftP99Ms = 20.0;
            t.spec.itlP99Ms = 15.0;
            t.spec.tierCeilings.put("512", new Ceilings.Latency(limit, null));
            t.candidate().timedAnswers(n -> n % 2 == 1, a -> a.firstTokenMs = 50);
        });
        cases.add("over budget before speed is decided", t -> {
            t.spec.memoryBytes = 1L;
            t.candidate().scatters(0.1);
        });
        cases.add("over budget in the fifth pair", t -> {
            t.spec.memoryBytes = 2000L;
            t.candidate().scatters(0.1).inBlock(5, l -> l.memoryBytes = 3000L);
        });
        cases.add("incorrect and over budget", t -> {
            t.spec.memoryBytes = 1L;
            t.candidate().inBlock(3, PlantedLaunch::crash);
        });
    }

    private static void blame(CaseList cases) {
        for (String side : List.of(Side.BASELINE, Side.CANDIDATE)) {
            cases.add("the " + side + " does not start", t -> t.side(side).launches(PlantedLaunch::failToStart));
            cases.add(
                    "the " + side + " crashes in the third pair",
                    t -> t.side(side).inBlock(3, PlantedLaunch::crash));
            cases.add(
                    "the " + side + " fails a late request",
                    t -> t.side(side).inBlock(2, l -> l.fail(Failure.Kind.REQUEST, Phase.SUITES)));
            cases.add(
                    "the client is saturated on the " + side, t -> t.side(side).inBlock(2, l -> l.saturated = true));
            cases.add("a GPU vanishes once under the " + side, t -> t.side(side).inBlock(2, l -> l.gpusAfter = 0));
            cases.add("a GPU is gone before the " + side, t -> t.side(side).inBlock(2, l -> l.gpusBefore = 0));
            cases.add("the " + side + " crashes in a block that is cut short", t -> {
                t.cutShort(2);
                t.side(side).launches(l -> l.block == 2 && l.attempt == 1, PlantedLaunch::crash);
            });
            cases.add("the " + side + " is a URL", t -> {
                t.side(side).url = "http://server.invalid";
                t.side(side).launches(l -> l.gpusAfter = 0);
            });
        }
        cases.add("both sides crash", t -> t.sides().forEach(side -> side.inBlock(2, PlantedLaunch::crash)));
        cases.add("both sides are URLs", t -> t.sides().forEach(side -> side.url = "http://" + side.name + ".invalid"));
        cases.add(
                "a GPU vanishes twice under the candidate",
                t -> t.candidate().launches(l -> l.block > 1, l -> l.gpusAfter = 0));
        cases.add(
                "a crash takes the GPU with it once",
                t -> t.candidate().inBlock(1, l -> {
                    l.crash();
                    l.gpusAfter = 0;
                }));
        cases.add("a GPU vanishes and time runs out", t -> {
            t.candidate().inBlock(2, l -> l.gpusAfter = 0);
            t.endAfter(2, Ending.Reason.TIME_BUDGET);
        });
        cases.add(
                "a crash with a saturated client",
                t -> t.candidate().launches(l -> {
                    l.saturated = true;
                    l.fail(Failure.Kind.CRASH, Phase.CANARY_AFTER);
                }));
        cases.add("the baseline fails while it scores", t -> {
            t.candidate().takes(0.8).timedAnswers(a -> a.partAfter(4));
            t.baseline().launches(l -> l.purpose == Purpose.SCORING, l -> l.fail(Failure.Kind.SCORING, Phase.LOAD));
        });
        cases.add("the times of a block that is cut short", t -> {
            t.cutShort(2);
            t.candidate().launches(l -> l.slowdown = l.block == 2 && l.attempt == 1 ? 0.1 : 0.8);
        });
        cases.add(
                "no purpose is recorded", t -> t.sides().forEach(side -> side.launches(l -> l.recordsPurpose = false)));
    }

    private static void endings(CaseList cases) {
        for (int blocks : List.of(0, 1, 3, 4, 5, 7)) {
            cases.add("time runs out after " + blocks, t -> {
                t.candidate().takes(0.97).scatters(0.04);
                t.endAfter(blocks, Ending.Reason.TIME_BUDGET);
            });
        }
        cases.add("time runs out inside the tolerance", t -> {
            t.candidate().takes(0.99).scatters(0.002);
            t.endAfter(5, Ending.Reason.TIME_BUDGET);
        });
        cases.add("time runs out before the last answers are scored", t -> {
            t.candidate().takes(0.8).timedAnswers(a -> a.partAfter(4));
            t.endAfter(4, Ending.Reason.TIME_BUDGET);
        });
        cases.add("time runs out over budget", t -> {
            t.spec.memoryBytes = 1L;
            t.spec.minScoredAnswers = 4;
            t.spec.fidelity = Policy.Fidelity.EXACT;
            t.endAfter(2, Ending.Reason.TIME_BUDGET);
        });
        for (int blocks : List.of(0, 3)) {
            cases.add("its own failure after " + blocks, t -> t.endAfter(blocks, Ending.Reason.OWN_FAILURE));
            cases.add("unfinished after " + blocks, t -> t.leaveUnfinishedAfter(blocks));
        }
    }

    private static void warnings(CaseList cases) {
        cases.threshold("a busy host", 0.25, 0.26, (t, cores) -> t.candidate().inBlock(2, l -> l.foreignCores = cores));
        cases.threshold("a large busy host", 2.0, 2.01, (t, cores) -> {
            t.spec.cores = 40;
            t.baseline().launches(l -> l.foreignCores = cores);
        });
        cases.threshold(
                "cached tokens",
                76,
                77,
                (t, tokens) -> t.candidate().timedAnswers(n -> n == 1, a -> a.cachedTokens = tokens));
        cases.threshold(
                "repeated prompts",
                3,
                4,
                (t, same) -> t.sides().forEach(side -> side.timedAnswers(n -> n < same, a -> a.prompt = "the same")));
        cases.threshold(
                "a long prompt's length",
                522,
                523,
                (t, tokens) -> t.sides().forEach(side -> side.timedAnswers(n -> n == 1, a -> a.inputTokens = tokens)));
        cases.threshold(
                "a short prompt's length",
                126,
                125,
                (t, tokens) -> t.sides().forEach(side -> side.timedAnswers(n -> n == 0, a -> a.inputTokens = tokens)));
        cases.threshold("enough answers to see one fault in 20", 90, 89, (t, answers) -> {
            t.spec.fidelity = Policy.Fidelity.EXACT;
            t.spec.requests = 23;
            t.candidate().takes(0.5).timedAnswers(n -> n < 92 - answers, a -> a.prompt = "another");
        });
        cases.add("lengths that are meant to vary", t -> {
            t.spec.lengthSpread = 0.2;
            t.sides().forEach(side -> side.timedAnswers(a -> a.inputTokens = 100));
        });
        cases.add(
                "chunks counted as tokens",
                t -> t.candidate().timedAnswers(a -> {
                    a.countSource = RequestRecord.CountSource.CHUNKS;
                    a.inputTokens = null;
                    a.cachedTokens = null;
                }));
        cases.add("sides that differ in everything", t -> {
            t.candidate().command =
                    List.of("engine", "serve", "--port", "{port}", "--bias", "-1", "--fast", "two words");
            t.candidate().env.put("KERNEL", "new");
            t.candidate().build = "second";
            t.candidate().model = "other";
            t.candidate().dialect = "sglang";
            t.candidate().simulated = true;
        });
    }
}
