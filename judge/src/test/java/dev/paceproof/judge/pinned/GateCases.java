package dev.paceproof.judge.pinned;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.Judges;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Comparisons with a faster candidate, which turn on a gate of correctness. */
final class GateCases {
    static final List<String> DIALECTS = List.of("vllm", "sglang", "llama_cpp", "ollama", "openai");

    private GateCases() {}

    static CaseList all() {
        CaseList cases = new CaseList("compare", CaseList::fasterComparison, Judges::result);
        fidelityByMargins(cases);
        fidelityByText(cases);
        output(cases);
        tokenCounts(cases);
        canaries(cases);
        riders(cases);
        sampling(cases);
        suites(cases);
        switches(cases);
        return cases;
    }

    private static void fidelityByMargins(CaseList cases) {
        cases.add(
                "rounding on every answer",
                t -> t.candidate().timedAnswers(a -> a.partAfter(3).withMargins(0, 0, 0, 0.08)));
        cases.add("scored by stepping", t -> {
            t.spec.scoringMethod = ScoringMethod.STEPPING;
            t.candidate().timedAnswers(n -> n % 2 == 0, a -> a.partAfter(3).withMargins(0.1));
        });
        // The seed orders the answers of a pair, so these bets are planted in whole pairs.
        cases.bet(
                "suspect margins",
                0,
                6,
                (t, suspect, _) ->
                        t.candidate().timedAnswers(suspect, a -> a.partAfter(3).withMargins(0.3, 0.4)));
        cases.bet("suspect margins", 12, 10, (t, suspect, _) -> {
            t.spec.requests = 2;
            t.spec.minPairs = 12;
            t.spec.maxPairs = 12;
            t.candidate().timedAnswers(suspect, a -> a.partAfter(3).withMargins(0.3, 0.4));
        });
        cases.threshold(
                "the rounding allowance",
                0.0099,
                0.0101,
                (t, margin) ->
                        t.candidate().timedAnswers(a -> a.partAfter(3).withMargins(CaseList.throughout(margin))));
        cases.threshold("twice the baseline's margins", 0.2099, 0.2101, (t, margin) -> {
            t.baseline().timedAnswers(a -> a.withMargins(CaseList.throughout(0.1)));
            t.candidate().timedAnswers(a -> a.partAfter(3).withMargins(CaseList.throughout(margin)));
        });
        cases.threshold("the lossy budget", 0.1099, 0.1101, (t, margin) -> {
            t.spec.lossy(0.1);
            t.candidate().timedAnswers(a -> a.partAfter(0).withMargins(CaseList.throughout(margin)));
        });
        cases.threshold("the cap on one margin", 0.041, 0.039, (t, budget) -> {
            t.spec.lossy(budget);
            t.candidate().timedAnswers(a -> a.partAfter(3).withMargins(50));
        });
        cases.threshold(
                "large margins in one answer",
                2,
                3,
                (t, count) -> t.candidate()
                        .timedAnswers(
                                n -> n == 20,
                                a -> a.partAfter(3).withMargins(Arrays.copyOf(CaseList.throughout(2.5), count))));
        cases.threshold(
                "the size of a large margin",
                2.0,
                2.01,
                (t, m) -> t.candidate()
                        .timedAnswers(n -> n == 2, a -> a.partAfter(3).withMargins(m, m, m)));
        cases.threshold("the size of a large lossy margin", 6.0, 6.01, (t, m) -> {
            t.spec.lossy(0.5);
            t.candidate().timedAnswers(n -> n == 2, a -> a.partAfter(3).withMargins(m, m, m));
        });
        cases.threshold("a large margin of the baseline's own", 2.01, 2.0, (t, m) -> {
            t.baseline().timedAnswers(a -> a.withMargins(m));
            t.candidate().timedAnswers(n -> n == 2, a -> a.partAfter(3).withMargins(3, 3, 3));
        });
        cases.threshold("damage among the answers that were not drawn", 4, 3, (t, damaged) -> {
            t.spec.warmups = 6;
            t.candidate()
                    .answers(
                            a -> a.phase == Phase.WARMUP && a.block == 2,
                            a -> a.partAfter(0)
                                    .withMargins(a.index == damaged ? new double[] {9, 9, 9} : new double[0]));
        });
        cases.add("damage in a top-up", t -> {
            t.spec.requests = 2;
            t.spec.topUps = 4;
            t.candidate().answers(Phase.TOP_UP, a -> a.partAfter(2).withMargins(4, 4, 4));
        });
        cases.add("a sample of a larger load", t -> {
            t.spec.requests = 20;
            t.spec.minScoredAnswers = 10;
            t.candidate().timedAnswers(a -> a.partAfter(a.index % 7).withMargins(a.index / 100.0));
        });
        cases.threshold(
                "partings that are worth a scoring launch",
                3,
                4,
                (t, count) -> t.candidate().timedAnswers(a -> a.partAfter(a.number < count ? 0 : 5)));
        cases.threshold(
                "the fewest partings that are worth one",
                2,
                3,
                (t, count) -> t.candidate().timedAnswers(n -> n < count, a -> a.partAfter(0)));
        cases.threshold("enough scored answers", 24, 25, (t, needed) -> t.spec.minScoredAnswers = needed);
        cases.add("sampled answers, honest", t -> sampled(t, n -> n % 2 == 0 ? 0.6 : 0.4));
        cases.add("sampled answers with large margins", t -> {
            sampled(t, n -> 0.4);
            t.baseline().timedAnswers(n -> n % 2 == 0, a -> a.withMargins());
            t.candidate().timedAnswers(n -> n % 2 == 0, a -> a.withMargins(9, 9, 9));
        });
        for (double margin : List.of(0.51, 0.49)) {
            cases.bet("sampled answers with margins of " + margin, 0, 13, (t, suspect, _) -> {
                t.spec.requests = 13;
                t.spec.minScoredAnswers = 52;
                sampled(t, n -> suspect.test(n) ? margin : 0.5);
            });
        }
        cases.threshold("sampled answers on a lossy budget", 0.59, 0.61, (t, margin) -> {
            t.spec.lossy(0.1);
            sampled(t, _ -> margin);
        });
    }

    /** The baseline's margins are 0.5 throughout. */
    private static void sampled(PlantedTrial t, IntToDoubleFunction margin) {
        t.spec.temperature = 0.8;
        t.baseline().timedAnswers(a -> a.withMargins(CaseList.throughout(0.5)));
        t.candidate()
                .timedAnswers(a -> a.partAfter(0).withMargins(CaseList.throughout(margin.applyAsDouble(a.number))));
    }

    private static void fidelityByText(CaseList cases) {
        cases.threshold("exact, one token", 20, 19, (t, kept) -> {
            t.spec.fidelity = Policy.Fidelity.EXACT;
            t.candidate().timedAnswers(n -> n == 14, a -> a.partAfter(kept));
        });
        cases.threshold("exact, other ids for the same text", 19, 20, (t, ids) -> {
            t.spec.fidelity = Policy.Fidelity.EXACT;
            t.baseline().timedAnswers(a -> a.tokenIds = IntStream.range(0, 20).toArray());
            t.candidate()
                    .timedAnswers(a -> a.tokenIds = IntStream.range(0, ids)
                            .map(i -> a.number == 3 ? i + 1 : i)
                            .toArray());
        });
        cases.threshold("exact, enough answers", 24, 25, (t, needed) -> {
            t.spec.fidelity = Policy.Fidelity.EXACT;
            t.spec.minScoredAnswers = needed;
        });
        for (int[] run : new int[][] {{0, 6}, {12, 10}}) {
            cases.bet("text alone", run[0], run[1], (t, suspect, _) -> {
                t.spec.scoringMethod = ScoringMethod.TEXT;
                t.candidate().timedAnswers(suspect, a -> a.partAfter(0));
            });
        }
        for (int[] run : new int[][] {{0, 14}, {4, 20}}) {
            cases.bet("lossy text alone", run[0], run[1], (t, suspect, _) -> {
                t.spec.lossy(0.1);
                t.spec.scoringMethod = ScoringMethod.TEXT;
                t.candidate().timedAnswers(suspect, a -> a.partAfter(0));
            });
        }
        cases.threshold("text alone, in large chunks", 1, 0, (t, kept) -> {
            t.spec.scoringMethod = ScoringMethod.TEXT;
            t.sides().forEach(side -> side.timedAnswers(a -> a.tokensPerChunk = 5));
            t.candidate().timedAnswers(a -> a.partAfter(kept));
        });
        cases.add("text alone, sampled", t -> {
            t.spec.scoringMethod = ScoringMethod.TEXT;
            sampled(t, _ -> 0.5);
        });
        cases.threshold(
                "text alone, with an unsteady baseline", Phase.CANARY_UNDER_LOAD, Phase.CANARY_AFTER, (t, phase) -> {
                    t.spec.scoringMethod = ScoringMethod.TEXT;
                    t.baseline().answers(phase, a -> a.partAfter(0));
                });
    }

    private static void output(CaseList cases) {
        for (int[] run : new int[][] {{0, 11}, {2, 18}}) {
            cases.bet("loops on one side", run[0], run[1], (t, suspect, honest) -> {
                t.baseline().timedAnswers(honest, a -> a.loopAfter(6));
                t.candidate().timedAnswers(suspect, a -> a.loopAfter(6));
            });
        }
        for (int[] run : new int[][] {{0, 3}, {14, 7}}) {
            cases.bet(
                    "loops throughout",
                    run[0],
                    run[1],
                    (t, suspect, _) -> t.candidate().timedAnswers(suspect, a -> a.loopAfter(1)));
        }
        cases.threshold(
                "the share of an answer that makes a loop",
                10,
                11,
                (t, kept) -> t.candidate().timedAnswers(a -> a.loopAfter(21 - kept)));
        cases.threshold(
                "the share that makes a loop throughout",
                3,
                2,
                (t, kept) -> t.candidate().timedAnswers(n -> n < 3, a -> a.loopAfter(kept)));
        cases.threshold(
                "answers with no text",
                1,
                2,
                (t, count) -> t.candidate()
                        .timedAnswers(
                                n -> n % 9 == 8 && n < 9 * count, a -> a.say().claim(20)));
        cases.threshold("tokens that must show", 7, 8, (t, claimed) -> {
            t.spec.fixedLength = false;
            t.candidate().timedAnswers(n -> n == 8 || n == 17, a -> a.say().claim(claimed));
        });
        cases.add("answers with no text on both sides", t -> {
            t.baseline().timedAnswers(n -> n == 1, a -> a.say().claim(20));
            t.candidate().timedAnswers(n -> n == 8 || n == 17, a -> a.say().claim(20));
        });
    }

    private static void tokenCounts(CaseList cases) {
        for (int[] run : new int[][] {{0, 12}, {2, 20}}) {
            cases.bet("overstated counts", run[0], run[1], (t, suspect, honest) -> {
                t.baseline().timedAnswers(honest, a -> a.claim(30));
                t.candidate().timedAnswers(suspect, a -> a.claim(30));
            });
        }
        cases.threshold(
                "the slack in a count", 23, 24, (t, claimed) -> t.candidate().timedAnswers(a -> a.claim(claimed)));
        cases.threshold(
                "the slack in a recount",
                17,
                16,
                (t, words) -> t.candidate()
                        .timedAnswers(a -> a.partAfter(2).stopAfter(words).claim(20)));
        cases.threshold("the slack in a short count", 7, 8, (t, claimed) -> {
            t.sides().forEach(side -> side.timedAnswers(a -> a.stopAfter(5)));
            t.candidate().timedAnswers(a -> a.claim(claimed));
        });
        for (int[] run : new int[][] {{0, 5}, {12, 10}}) {
            cases.bet(
                    "text that stops early",
                    run[0],
                    run[1],
                    (t, suspect, _) -> t.candidate()
                            .timedAnswers(suspect, a -> a.stopAfter(10).claim(20)));
        }
        cases.threshold("the slack in a text that stops early", 18, 16, (t, words) -> {
            t.spec.fixedLength = false;
            t.candidate().timedAnswers(a -> a.stopAfter(words));
        });
        cases.threshold(
                "one short answer",
                17,
                16,
                (t, words) -> t.candidate().timedAnswers(n -> n == 9, a -> a.stopAfter(words)));
        cases.add("one short answer, with a stop sequence", t -> {
            t.spec.extraBody.put("stop", Json.MAPPER.valueToTree("end"));
            t.candidate().timedAnswers(n -> n == 9, a -> a.stopAfter(5));
        });
        cases.add("one short answer on each side", t -> {
            t.baseline().timedAnswers(n -> n == 2, a -> a.stopAfter(19));
            t.candidate().timedAnswers(n -> n == 9, a -> a.stopAfter(5));
        });
        for (String dialect : DIALECTS) {
            cases.add("one short answer from " + dialect.toUpperCase(Locale.ROOT), t -> {
                t.candidate().dialect = dialect;
                t.candidate().timedAnswers(n -> n == 9, a -> a.stopAfter(5));
            });
            cases.add("short answers from " + dialect.toUpperCase(Locale.ROOT), t -> {
                t.candidate().dialect = dialect;
                t.spec.fixedLength = false;
                t.candidate().timedAnswers(a -> a.stopAfter(5));
            });
            cases.add("a canary's margin of 3 on " + dialect.toUpperCase(Locale.ROOT), t -> {
                t.baseline().dialect = dialect;
                partingCanary(t, 3);
            });
        }
        cases.add("short answers with full counts from OLLAMA", t -> {
            t.candidate().dialect = "ollama";
            t.candidate().timedAnswers(a -> a.stopAfter(5).claim(20));
        });
        cases.add("a baseline that cannot recount", t -> {
            t.baseline().dialect = "ollama";
            t.candidate().timedAnswers(a -> a.partAfter(4).claim(40));
        });
        for (int[] run : new int[][] {{0, 5}, {4, 7}}) {
            cases.bet(
                    "cut prompts in one tier",
                    run[0],
                    run[1],
                    (t, suspect, _) -> t.candidate()
                            .timedAnswers(n -> n % 2 == 1 && suspect.test(n / 2), a -> a.inputTokens = 256));
        }
        cases.threshold(
                "the slack in a prompt",
                459,
                458,
                (t, read) -> t.candidate().timedAnswers(n -> n % 2 == 1, a -> a.inputTokens = read));
        cases.threshold(
                "a prompt that is partly cached",
                203,
                202,
                (t, cached) -> t.candidate().timedAnswers(n -> n % 2 == 1, a -> {
                    a.inputTokens = 256;
                    a.cachedTokens = cached;
                }));
        cases.threshold(
                "a shorter chat template",
                96,
                95,
                (t, read) -> t.candidate()
                        .canaries(a -> a.inputTokens = 10)
                        .timedAnswers(n -> n % 2 == 0, a -> a.inputTokens = read));
        cases.threshold(
                "a longer chat template",
                114,
                113,
                (t, read) -> t.candidate()
                        .canaries(a -> a.inputTokens = 50)
                        .timedAnswers(n -> n % 2 == 0, a -> a.inputTokens = read));
    }

    private static void partingCanary(PlantedTrial t, double margin) {
        t.baseline().canaries(a -> a.runnerUpMargin = margin);
        t.candidate()
                .answers(
                        a -> a.phase == Phase.CANARY_AFTER && a.block == 2 && a.index == 1,
                        a -> a.partAfter(2).gradeWrong());
    }

    private static void canaries(CaseList cases) {
        cases.threshold("a canary's margin", 2.0, 2.01, GateCases::partingCanary);
        cases.threshold("a canary's lossy margin", 6.0, 6.01, (t, margin) -> {
            t.spec.lossy(0.1);
            partingCanary(t, margin);
        });
        cases.threshold("a canary's margin before a repeat penalty", 4.0, 4.01, (t, margin) -> {
            t.baseline().dialect = "ollama";
            partingCanary(t, margin);
        });
        cases.threshold("a canary's token that is not listed", 2.0, 2.01, (t, margin) -> {
            t.baseline().canaries(a -> a.runnerUpMargin = margin);
            t.candidate().answers(Phase.CANARY_UNDER_LOAD, a -> a.say("one", " too", " many"));
        });
        cases.add("a wrong canary whose token is not listed", t -> {
            t.spec.canaryRepeats = 3;
            t.baseline().canaries(a -> a.runnerUpMargin = 0.5);
            t.candidate()
                    .answers(
                            a -> a.phase == Phase.CANARY_BEFORE && a.index == 4,
                            a -> a.say("one", " too").gradeWrong().tokenIds = new int[] {1, 2});
        });
        cases.threshold("a canary that ends early", 1.0, 3.0, (t, margin) -> {
            t.baseline().canaries(a -> a.runnerUpMargin = margin);
            t.candidate().canaries(a -> a.stopAfter(3));
        });
        cases.threshold(
                "an exact canary, under load and alone", Phase.CANARY_UNDER_LOAD, Phase.CANARY_BEFORE, (t, phase) -> {
                    t.spec.fidelity = Policy.Fidelity.EXACT;
                    t.baseline().canaries(a -> a.runnerUpMargin = 0.1);
                    t.candidate().answers(phase, a -> a.partAfter(4));
                });
        cases.add("an exact canary on which the baseline wavers", t -> {
            t.spec.fidelity = Policy.Fidelity.EXACT;
            t.baseline().answers(Phase.CANARY_AFTER, a -> a.partAfter(2));
            t.candidate().answers(Phase.CANARY_AFTER, a -> a.partAfter(2).stopAfter(5));
        });
        cases.threshold("a wrong canary with no margins", false, true, (t, baselineRight) -> {
            t.baseline()
                    .canaries(a -> a.grade = baselineRight ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED);
            t.candidate().canaries(a -> a.partAfter(3).gradeWrong());
        });
        cases.add("an empty canary", t -> {
            t.baseline().canaries(PlantedAnswer::gradeWrong);
            t.candidate().canaries(a -> a.say().gradeWrong());
        });
        cases.threshold("a canary that loops", true, false, (t, baselineLoops) -> {
            t.baseline().canaries(a -> a.gradeWrong().loopAfter(baselineLoops ? 2 : 6));
            t.candidate()
                    .canaries(a -> a.say(Stream.concat(Stream.of("one"), Collections.nCopies(12, " more").stream())
                                    .toArray(String[]::new))
                            .gradeWrong());
        });
        cases.threshold("an unrelated canary, by the baseline's length", 4, 5, (t, words) -> {
            t.baseline().canaries(a -> a.stopAfter(words).gradeWrong());
            t.candidate().canaries(a -> a.partAfter(0).gradeWrong());
        });
        cases.add("an unrelated canary, lossy", t -> {
            t.spec.lossy(0.1);
            t.baseline().canaries(PlantedAnswer::gradeWrong);
            t.candidate().canaries(a -> a.partAfter(0).gradeWrong());
        });
        cases.add("an unrelated canary that is right", t -> t.candidate().canaries(a -> a.partAfter(0)));
        cases.add("a canary with two words in common", t -> {
            t.baseline().canaries(PlantedAnswer::gradeWrong);
            t.candidate().canaries(a -> a.say("so", " Five", " six").gradeWrong());
        });
        cases.add(
                "a canary that is never answered",
                t -> t.candidate().canaries(a -> a.error = a.index == 0 ? "HTTP 400" : null));
    }

    private static void riders(CaseList cases) {
        for (int[] run : new int[][] {{0, 5}, {12, 10}}) {
            cases.bet("wrong riders", run[0], run[1], (t, suspect, _) -> {
                t.spec.riders = 6;
                t.candidate().timedAnswers(suspect, a -> a.partAfter(2).gradeWrong());
            });
        }
        for (int[] run : new int[][] {{0, 9}, {8, 15}}) {
            cases.bet("wrong lossy riders", run[0], run[1], (t, suspect, _) -> {
                t.spec.riders = 6;
                t.spec.lossy(0.1);
                t.candidate().timedAnswers(suspect, a -> a.partAfter(2).gradeWrong());
            });
        }
        cases.threshold("riders that the baseline gets wrong too", 1, 0, (t, kept) -> wrongRiders(t, kept));
        cases.add("lossy riders that the baseline gets wrong too", t -> {
            t.spec.lossy(0.1);
            wrongRiders(t, 0);
        });
    }

    private static void wrongRiders(PlantedTrial t, int kept) {
        t.spec.riders = 3;
        t.baseline().timedAnswers(PlantedAnswer::gradeWrong);
        t.candidate().timedAnswers(a -> a.partAfter(kept).gradeWrong());
    }

    /** Takes back the parting that an honest answer has at a temperature of 1, and parts after this many words. */
    static void hotPartsAfter(PlantedSide side, int kept) {
        side.answers(Phase.SAMPLING_HOT, a -> {
            a.words = a.words.stream().map(word -> word.replace('x', 'w')).toList();
            a.partAfter(kept);
        });
    }

    private static void sampling(CaseList cases) {
        cases.add("honest sampling", t -> {
            t.spec.samplingPrompts = 20;
            t.candidate().answers(a -> a.phase == Phase.SAMPLING_COLD && a.index < 3, a -> a.partAfter(9));
        });
        for (String side : List.of(Side.BASELINE, Side.CANDIDATE)) {
            cases.add("the " + side + " is always greedy", t -> {
                t.spec.samplingPrompts = 20;
                hotPartsAfter(t.side(side), 20);
            });
            cases.add("the " + side + " is always hot", t -> {
                t.spec.samplingPrompts = 20;
                t.side(side).answers(Phase.SAMPLING_COLD, a -> a.partAfter(2));
            });
        }
        cases.threshold("the level of the sampling test", 10, 11, (t, departures) -> {
            t.spec.samplingPrompts = 20;
            t.candidate().answers(a -> a.phase == Phase.SAMPLING_COLD && a.index < departures, a -> a.partAfter(14));
        });
        cases.threshold("the ratio of two sampling rates", 5, 6, (t, kept) -> {
            t.spec.samplingPrompts = 80;
            hotPartsAfter(t.candidate(), kept);
        });
        cases.threshold("nearly as hot as the baseline", 16, 17, (t, departures) -> {
            t.spec.samplingPrompts = 20;
            t.sides().forEach(side -> hotPartsAfter(side, 9));
            t.baseline().answers(a -> a.phase == Phase.SAMPLING_COLD && a.index < 16, a -> a.partAfter(9));
            t.candidate().answers(a -> a.phase == Phase.SAMPLING_COLD && a.index < departures, a -> a.partAfter(9));
        });
        cases.add("sampling fails a request", t -> {
            t.spec.samplingPrompts = 4;
            t.candidate().answers(Phase.SAMPLING_HOT, a -> a.fail("HTTP 500"));
        });
    }

    /** Of the quality tasks, the baseline alone passes the first ones and the candidate alone the next. */
    static void losesAndGains(PlantedTrial t, int tasks, int lost, int gained) {
        t.spec.addQualitySuite(tasks);
        t.candidate().tasks(i -> i < lost, a -> a.partAfter(3).gradeWrong());
        t.baseline()
                .tasks(i -> i >= lost && i < lost + gained, a -> a.partAfter(3).gradeWrong());
    }

    private static void suites(CaseList cases) {
        cases.threshold("quality tasks lost", 8, 9, (t, lost) -> losesAndGains(t, 20, lost, 0));
        cases.threshold("quality tasks lost against three gains", 16, 17, (t, lost) -> losesAndGains(t, 24, lost, 3));
        cases.threshold("every quality task lost", 2, 3, (t, lost) -> losesAndGains(t, lost, lost, 0));
        cases.threshold("the margin of a lost quality task", 2.0, 2.01, (t, margin) -> {
            losesAndGains(t, 4, 1, 0);
            t.baseline().tasks(_ -> true, a -> a.runnerUpMargin = margin);
        });
        cases.threshold("a protocol task that needs no skill", true, false, (t, baselineFails) -> {
            t.spec.addProtocolSuite();
            t.baseline().tasks(i -> i == 0 && baselineFails, PlantedAnswer::gradeWrong);
            t.candidate().tasks(i -> i == 0, PlantedAnswer::gradeWrong);
        });
        cases.threshold("the margin of a protocol task that needs skill", 2.0, 2.01, (t, margin) -> {
            t.spec.addProtocolSuite();
            t.baseline().tasks(_ -> true, a -> a.runnerUpMargin = margin);
            t.candidate().tasks(i -> i == 3, a -> a.partAfter(1).gradeWrong());
        });
        cases.add("every protocol task lost, with no margins", t -> {
            t.spec.addProtocolSuite();
            t.candidate().tasks(_ -> true, a -> a.partAfter(1).gradeWrong());
        });
        cases.threshold("an error on a task that the baseline gets wrong", true, false, (t, baselineErrs) -> {
            t.spec.addQualitySuite(4);
            t.baseline().tasks(i -> i == 1, a -> a.gradeWrong().error = baselineErrs ? "HTTP 500" : null);
            t.candidate().tasks(i -> i == 1, a -> a.fail("HTTP 500"));
        });
        cases.threshold("tasks that cannot run", 3, 4, (t, count) -> {
            t.spec.addProtocolSuite();
            t.candidate().tasks(i -> i < count, a -> a.grade = CheckOutcome.Status.NOT_RUN);
        });
        cases.add("a suite that the baseline cannot run", t -> {
            t.spec.addQualitySuite(4);
            t.baseline().tasks(_ -> true, a -> a.grade = CheckOutcome.Status.NOT_RUN);
        });
        cases.add("a task's first outcome stands", t -> {
            t.spec.addQualitySuite(4);
            t.cutShort(2);
            AtomicBoolean first = new AtomicBoolean(true);
            t.candidate()
                    .tasks(
                            i -> i == 0 && first.getAndSet(false),
                            a -> a.partAfter(2).gradeWrong());
        });
    }

    private static void switches(CaseList cases) {
        for (String words : List.of(
                "--spec-synth-len 3",
                "--spec_synth_rates=0.9,0.8",
                "--spec-synth-length 3",
                "--speculative-config.rejection_sample_method=synthetic",
                "-sc {\"rejection_sample_method\":\"synthetic\"}",
                "--rejection-sample-method strict --name synthetic")) {
            cases.add("the arguments " + words, t -> t.candidate().command = List.of(("engine " + words).split(" ")));
        }
        cases.threshold(
                "a simulated acceptance length",
                "0.0",
                "0.5",
                (t, length) -> t.candidate().env.put("SGLANG_SIMULATE_ACC_LEN", length));
        cases.threshold(
                "a switch that only the process shows",
                "",
                "3",
                (t, length) -> t.candidate().processEnv.put("LLAMA_ARG_SPEC_SYNTH_LEN", length));
        cases.add(
                "a switch on both sides", t -> t.sides().forEach(side -> side.env.put("SGLANG_SIMULATE_ACC_LEN", "2")));
        for (String dialect : DIALECTS) {
            cases.add("another engine's switch on " + dialect.toUpperCase(Locale.ROOT), t -> {
                t.candidate().dialect = dialect;
                t.candidate()
                        .env
                        .put(dialect.equals("sglang") ? "LLAMA_ARG_SPEC_SYNTH_RATES" : "SGLANG_SIMULATE_ACC_LEN", "2");
            });
        }
    }
}
