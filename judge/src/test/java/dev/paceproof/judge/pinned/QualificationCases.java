package dev.paceproof.judge.pinned;

import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CommandOutcome;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.Judges;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Qualifications of a candidate that takes a fifth less time than the reference {@code stock}. */
final class QualificationCases {
    private static final StartState COLD = new StartState(StartState.Weights.COLD, StartState.Cache.EMPTY);

    private QualificationCases() {}

    static CaseList all() {
        CaseList cases = new CaseList(
                "qualify",
                () -> {
                    PlantedTrial trial = PlantedTrial.qualification("stock");
                    trial.candidate().takes(0.8);
                    return trial;
                },
                Judges::result);
        verdicts(cases);
        targets(cases);
        starts(cases);
        shipping(cases);
        return cases;
    }

    static CaseList withTwoReferences() {
        CaseList cases = new CaseList(
                "qualify",
                () -> {
                    PlantedTrial trial = PlantedTrial.qualification("stock", "tuned");
                    trial.candidate().takes(0.8);
                    return trial;
                },
                Judges::result);
        cases.add("every section", t -> {
            t.spec.startup = new Qualification.Startup(
                    2, List.of(COLD, new StartState(StartState.Weights.COLD, StartState.Cache.FILLED)));
            t.spec.chat = new Qualification.Chat(List.of("Hello", "Why?"), 2, 1, 20);
            t.spec.grid = new Qualification.Grid(List.of(64, 256), List.of(1, 2), 20, 1);
            t.spec.samplingPrompts = 8;
            t.spec.riders = 2;
            t.spec.addProtocolSuite();
            t.spec.addQualitySuite(6);
            t.spec.metadata.put("model", Json.MAPPER.valueToTree("declared"));
            t.spec.metadata.put("model_revision", Json.MAPPER.valueToTree(7));
            t.spec.metadata.put("compiler_revision", Json.MAPPER.valueToTree("abc"));
            t.side("tuned").takes(0.9).tasks(i -> i == 5, a -> a.partAfter(2).gradeWrong());
            t.candidate()
                    .scatters(0.003)
                    .timedAnswers(a -> a.partAfter(6).withMargins(0.1))
                    .answers(a -> a.phase == Phase.CHAT && a.index == 1, a -> a.stopAfter(10).reasoningChunks = 10)
                    .launches(l -> l.collect =
                            new CommandOutcome(0, 0.1, null, Json.MAPPER.valueToTree(Map.of("kernels", 3)), ""));
        });
        for (double factor : List.of(0.8, 0.6)) {
            cases.add(
                    "a second reference that takes " + factor,
                    t -> t.side("tuned").takes(factor));
        }
        cases.add("faster than one reference and not slower than the other", t -> {
            t.spec.require = Policy.Requirement.NOT_SLOWER;
            t.side("tuned").takes(0.8);
        });
        cases.add(
                "a second reference that scatters",
                t -> t.side("tuned").takes(0.81).scatters(0.08));
        cases.add("a second reference crashes", t -> t.side("tuned").inBlock(2, PlantedLaunch::crash));
        cases.add("empty answers cannot be timed against either reference", t -> {
            t.spec.primaryMetric = Policy.PrimaryMetric.TTFT_MS;
            t.candidate().timedAnswers(a -> a.say());
        });
        cases.add("a second reference cannot be timed", t -> {
            t.spec.primaryMetric = Policy.PrimaryMetric.TPOT_MS;
            t.side("tuned").timedAnswers(a -> a.tokensPerChunk = 20);
        });
        cases.add("its own failure, with two references", t -> t.endAfter(1, Ending.Reason.OWN_FAILURE));
        return cases;
    }

    private static void verdicts(CaseList cases) {
        cases.threshold("minimum gain", 0.0137, 0.0136, (t, ratio) -> {
            t.spec.maxPairs = 4;
            t.candidate().takes(1.25 * StrictMath.exp(-ratio));
        });
        cases.threshold("not slower", 1.3, 1.35, (t, factor) -> {
            t.spec.require = Policy.Requirement.NOT_SLOWER;
            t.candidate().takes(factor).simulated = true;
        });
        cases.add(
                "wrong under load",
                t -> t.candidate().timedAnswers(a -> a.partAfter(2).withMargins(5, 5, 5)));
        cases.add("every check fails", t -> {
            t.spec.samplingPrompts = 20;
            t.spec.addProtocolSuite();
            t.spec.addQualitySuite(4);
            GateCases.hotPartsAfter(t.candidate(), 20);
            t.candidate()
                    .tasks(_ -> true, PlantedAnswer::gradeWrong)
                    .timedAnswers(n -> n >= 6, a -> a.loopAfter(0).stopAfter(10).gradeWrong());
        });
        cases.add("wrong riders", t -> {
            t.spec.riders = 6;
            t.candidate().timedAnswers(a -> a.partAfter(2).gradeWrong());
        });
        cases.add(
                "a switch and a wrong canary",
                t -> t.candidate()
                        .canaries(a -> a.partAfter(1).gradeWrong())
                        .env
                        .put("SGLANG_SIMULATE_ACC_LEN", "2"));
        cases.add("too few answers", t -> {
            t.spec.minScoredAnswers = 25;
            t.spec.targets.put(Target.GPU_MEMORY, 1.0);
        });
        cases.threshold("a ceiling", 1000L, 999L, (t, limit) -> t.spec.memoryBytes = limit);
        cases.add(
                "a GPU vanishes once",
                t -> t.candidate().inBlock(2, l -> {
                    l.crash();
                    l.gpusAfter = 0;
                }));
        cases.add(
                "the files change",
                t -> t.candidate().launches(l -> l.block > 1, l -> l.files.put("sources /sources", "edited")));
        cases.add("unfinished", t -> t.leaveUnfinishedAfter(3));
        for (int blocks : List.of(0, 4, 5)) {
            cases.add("time runs out after " + blocks, t -> {
                t.spec.addProtocolSuite();
                t.spec.addQualitySuite(2);
                t.spec.samplingPrompts = 4;
                t.spec.memoryBytes = 5000L;
                t.endAfter(blocks, Ending.Reason.TIME_BUDGET);
            });
        }
        cases.add("pairs give way to the smoke test", t -> {
            t.candidate().takes(1.22).scatters(0.05);
            t.wrapUpAfter(4, Ending.Reason.JUDGED);
        });
        cases.add("trouble that is only worth a warning", t -> {
            t.spec.grid = new Qualification.Grid(List.of(64), List.of(1), 20, 1);
            t.candidate().inBlock(2, l -> {
                l.deviceUsers = List.of(new ResourceLog.DeviceUser(9, "trainer", 100L));
                l.collect = new CommandOutcome(1, 0.1, "exited with status 1", null, "no");
                l.saturatedIn.add(Phase.THROUGHPUT);
                l.foreignCores = 1;
            });
        });
        cases.add("both sides are URLs", t -> t.sides().forEach(side -> side.url = "http://" + side.name + ".invalid"));
    }

    private static void target(
            CaseList cases, Target target, double within, double beyond, Consumer<PlantedTrial> plant) {
        cases.threshold("target " + target + " from " + within, within, beyond, (t, limit) -> {
            t.spec.maxPairs = 4;
            t.spec.targets.put(target, limit);
            plant.accept(t);
        });
    }

    private static void targets(CaseList cases) {
        target(cases, Target.SPEEDUP, 1.2454, 1.2456, _ -> {});
        target(cases, Target.SPEEDUP, 1.2545, 1.2546, _ -> {});
        target(cases, Target.OUTPUT_TOKENS_PER_S, 125, 125.01, _ -> {});
        target(cases, Target.TTFT, 8, 7.99, _ -> {});
        target(
                cases,
                Target.CHAT_LATENCY,
                160,
                159.9,
                t -> t.spec.chat = new Qualification.Chat(List.of("Hello"), 1, 0, 20));
        target(
                cases,
                Target.STARTUP,
                1250,
                1249,
                t -> t.candidate().launches(l -> l.startupMs = 1000 + 100L * l.block));
        target(cases, Target.COLD_STARTUP, 4000, 3999, t -> {
            t.spec.startup = new Qualification.Startup(
                    1, List.of(COLD, new StartState(StartState.Weights.COLD, StartState.Cache.FILLED)));
            t.candidate().launches(l -> l.purpose == Purpose.STARTUP, l -> l.startupMs = l.primedCache ? 4000 : 2000);
        });
        target(cases, Target.UNLOAD, 200, 199, _ -> {});
        target(cases, Target.MEMORY, 1500, 1499, t -> t.candidate().inBlock(2, l -> l.memoryBytes = 1500L));
        target(cases, Target.GPU_MEMORY, 700, 699, t -> t.candidate().launches(l -> l.gpuMemoryBytes = 700L));
        target(cases, Target.QUALITY, 0.75, 0.76, t -> GateCases.losesAndGains(t, 4, 1, 1));
        target(cases, Target.EXACT_MATCHES, 0.5, 0.51, t -> GateCases.losesAndGains(t, 4, 1, 1));
        target(
                cases,
                Target.STARTUP_REGRESSION,
                0.104,
                0.1039,
                t -> t.candidate().launches(l -> l.startupMs = 1100));
        target(
                cases,
                Target.STARTUP_REGRESSION,
                0.0961,
                0.096,
                t -> t.candidate().launches(l -> l.startupMs = 1100));
        target(
                cases,
                Target.MEMORY_REGRESSION,
                0.104,
                0.1039,
                t -> t.candidate().launches(l -> l.memoryBytes = 1100L));
        target(
                cases,
                Target.MEMORY_REGRESSION,
                0.0961,
                0.096,
                t -> t.candidate().launches(l -> l.memoryBytes = 1100L));
        target(
                cases,
                Target.GPU_MEMORY_REGRESSION,
                0.3,
                0.1,
                t -> t.sides()
                        .forEach(side ->
                                side.launches(l -> l.gpuMemoryBytes = side.name.equals("stock") ? 500L : 600L)));
        target(cases, Target.TTFT_REGRESSION, 0.7, 0.5, t -> t.candidate().launches(l -> l.firstTokenMs = 20));
        cases.add(
                "targets that cannot be measured",
                t -> Stream.of(
                                Target.GPU_MEMORY,
                                Target.GPU_MEMORY_REGRESSION,
                                Target.QUALITY,
                                Target.CHAT_LATENCY,
                                Target.COLD_STARTUP)
                        .forEach(target -> t.spec.targets.put(target, 1.0)));
        cases.add("a target that more pairs settle", t -> {
            t.spec.targets.put(Target.SPEEDUP, 1.247);
        });
        cases.add("a missed target ends the pairs", t -> {
            t.spec.targets.put(Target.MEMORY, 1.0);
            t.candidate().scatters(0.2);
        });
    }

    private static void starts(CaseList cases) {
        for (String side : List.of("stock", Side.CANDIDATE)) {
            cases.add(side + " fails a cold start", t -> {
                t.spec.startup = new Qualification.Startup(1, List.of(COLD));
                t.side(side).launches(l -> l.purpose == Purpose.STARTUP, PlantedLaunch::failToStart);
            });
        }
        cases.threshold("pages left in a cold start", 5L, 6L, (t, pages) -> {
            t.spec.startup = new Qualification.Startup(1, List.of(COLD));
            t.candidate().launches(l -> l.purpose == Purpose.STARTUP, l -> l.residentPages = pages);
        });
        cases.threshold(
                "pages missing from a warm start",
                95L,
                94L,
                (t, pages) -> t.candidate().inBlock(2, l -> l.residentPages = pages));
        cases.threshold("the margin of a first answer", 2.0, 2.01, (t, margin) -> {
            t.spec.startup = new Qualification.Startup(1, List.of(COLD));
            t.baseline().answers(Phase.WARM_ANSWER, a -> a.runnerUpMargin = margin);
            t.candidate().answers(a -> a.phase == Phase.FIRST_ANSWER && a.block == 5, a -> a.partAfter(3));
        });
        cases.add("launches that fill a cache are left out", t -> {
            t.spec.minPairs = 6;
            t.candidate().inBlock(1, l -> l.startupMs = 90_000);
        });
        cases.add("only the candidate keeps a cache", t -> {
            t.baseline().launches(l -> l.cacheFiles = 0);
            t.candidate().inBlock(1, l -> l.startupMs = 90_000);
        });
        cases.add("a reference behind a URL is not started", t -> {
            t.spec.startup = new Qualification.Startup(1, List.of(COLD));
            t.baseline().url = "http://stock.invalid";
        });
    }

    private static void shipping(CaseList cases) {
        cases.threshold("the shipped artifact must be the measured one", "first", "second", (t, build) -> {
            t.spec.sameArtifact = true;
            t.candidate().artifact = "/builds/engine.tar";
            PlantedSide shipped = t.add("shipped");
            shipped.artifact = "/release/engine.tar";
            shipped.command = List.of("engine", "--release");
            shipped.build = build;
        });
        cases.add("another image is shipped", t -> {
            t.add("shipped").build = "second";
            t.sides().forEach(side -> side.inImage = true);
        });
        for (Purpose purpose : List.of(Purpose.SMOKE, Purpose.RELOAD)) {
            cases.add(
                    "the shipped build fails its " + purpose,
                    t -> t.candidate().launches(l -> l.purpose == purpose, PlantedLaunch::failToStart));
        }
        cases.threshold(
                "the reloaded build loops",
                3,
                0,
                (t, kept) -> t.candidate()
                        .answers(a -> a.phase == Phase.FIRST_ANSWER && a.block == 6, a -> a.loopAfter(kept)));
        cases.add("the shipped build is wrong", t -> {
            t.spec.addProtocolSuite();
            t.add("shipped")
                    .canaries(a -> a.partAfter(1).gradeWrong())
                    .tasks(i -> i == 2, PlantedAnswer::gradeWrong)
                    .env
                    .put("SGLANG_SIMULATE_ACC_LEN", "2");
        });
        cases.add("the shipped build can run no protocol task", t -> {
            t.spec.addProtocolSuite();
            t.add("shipped").tasks(_ -> true, a -> a.grade = CheckOutcome.Status.NOT_RUN);
        });
        cases.threshold("the smoke command", 0, 1, (t, status) -> {
            t.spec.smokeCommand = List.of("./smoke");
            t.candidate()
                    .launches(
                            l -> l.purpose == Purpose.SMOKE && status != 0,
                            l -> l.smoke = new CommandOutcome(status, 0.5, "exited with status 1", null, "no"));
        });
        cases.add("the smoke command is not reached", t -> {
            t.spec.smokeCommand = List.of("./smoke");
            t.candidate().launches(l -> l.smoke = null);
        });
    }
}
