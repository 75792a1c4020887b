package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.OptionalField;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Survey;
import dev.paceproof.judge.gates.CoverageOutcome.AwaitsScores;
import dev.paceproof.judge.gates.CoverageOutcome.Broken;
import dev.paceproof.judge.gates.CoverageOutcome.Held;
import dev.paceproof.judge.gates.CoverageOutcome.LeftOut;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.verdict.CoverageFigures;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested.Behaviour;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Judges the coverage pass part by part. It fails if any part does, and names every part that it could not test. */
final class CoverageGate {
    static final GateRule RULE = GateRule.single(
                    GateId.COVERAGE, GateRule.Need.PASS, sides -> Optional.of(judge(sides)))
            .scoring(CoverageGate::toScore);

    static final GateRule IN_A_CHECK = GateRule.single(
            GateId.COVERAGE,
            GateRule.Need.NO_FAILURE,
            _ -> Optional.of(nothing(
                    "The coverage pass needs a running baseline, so a check leaves it out. Use compare --no-timing.")));

    private static final Set<CoveragePart> PLAIN = EnumSet.of(
            CoveragePart.LADDER, CoveragePart.MIXED_BATCH, CoveragePart.LONG_ANSWER, CoveragePart.PREFIX_CACHE);

    private static final int LONG_ANSWER_TOKENS = 512;

    private final Comparison sides;
    private final LaunchPair launches;
    private final List<CoverageAnswers> parts;
    private final CoverageMargins margins;

    private CoverageGate(Comparison sides, LaunchPair launches) {
        this.sides = sides;
        this.launches = launches;
        parts = parts(sides.evidence().spec(), launches);
        margins = new CoverageMargins(
                sides,
                parts.stream()
                        .filter(answers -> PLAIN.contains(answers.part()))
                        .flatMap(answers -> answers.pairs().stream())
                        .toList());
    }

    private static List<CoverageAnswers> parts(TrialSpec spec, LaunchPair launches) {
        return Stream.of(CoveragePart.values())
                .map(part -> CoverageAnswers.of(spec, launches, part))
                .toList();
    }

    private static boolean ran(LaunchPair pair) {
        return pair.baseline().phases().containsKey(Phase.COVERAGE)
                && pair.candidate().phases().containsKey(Phase.COVERAGE);
    }

    private static List<AnswerPair> toScore(TrialSpec spec, LaunchPair pair) {
        return !ran(pair)
                ? List.of()
                : parts(spec, pair).stream()
                        .filter(answers -> answers.part().scored())
                        .flatMap(answers -> answers.pairs().stream())
                        .filter(answer -> CoverageMargins.needsScore(spec, answer))
                        .toList();
    }

    private static Gate judge(Comparison sides) {
        if (!sides.checks().covers()) {
            return nothing("The coverage pass is off.");
        }
        return sides.pairs().stream()
                .filter(CoverageGate::ran)
                .findFirst()
                .map(pair -> new CoverageGate(sides, pair).gate())
                .orElseGet(() -> Gate.notRun("The coverage pass has not run on both sides.")
                        .examining(0, Gate.Unit.ANSWERS));
    }

    /** Leaves every part untested, for one reason. */
    private static Gate nothing(String reason) {
        Gate gate = Gate.notRun(reason).examining(0, Gate.Unit.ANSWERS);
        for (CoveragePart part : CoveragePart.values()) {
            gate = gate.leaving(behaviour(part), reason);
        }
        return gate;
    }

    private Gate gate() {
        Map<CoveragePart, CoverageOutcome> outcomes = new EnumMap<>(CoveragePart.class);
        parts.forEach(
                answers -> outcomes.put(answers.part(), unlessAnotherEngineLacks(answers.part(), outcome(answers))));
        int answered =
                parts.stream().mapToInt(answers -> answers.pairs().size()).sum();
        Gate gate = overall(outcomes, answered);
        // While scores are awaited nothing is listed, since a gate that lists what it left lets a verdict stand.
        if (gate.hasFailed() || !outcomes.containsValue(new AwaitsScores())) {
            for (Map.Entry<CoveragePart, CoverageOutcome> each : outcomes.entrySet()) {
                gate = scoped(gate, each.getKey(), each.getValue());
            }
        }
        return gate.examining(answered, Gate.Unit.ANSWERS)
                .with(new CoverageFigures(
                        parts.stream()
                                .filter(answers -> answers.part() == CoveragePart.LADDER)
                                .mapToInt(CoverageGate::longestPrompt)
                                .sum(),
                        parts.stream()
                                .map(answers -> figures(answers, requireNonNull(outcomes.get(answers.part()))))
                                .toList()));
    }

    private static Gate overall(Map<CoveragePart, CoverageOutcome> outcomes, int answered) {
        List<CoveragePart> broken = outcomes.keySet().stream()
                .filter(part -> outcomes.get(part) instanceof Broken)
                .toList();
        if (!broken.isEmpty() && outcomes.get(broken.getFirst()) instanceof Broken(String fault, AnswerPair example)) {
            String others = broken.stream().skip(1).map(CoverageGate::words).collect(joining(", "));
            return Gate.failed(
                    "The candidate is wrong with " + words(broken.getFirst()) + ": " + fault.replaceAll("\\.$", "")
                            + "." + (others.isEmpty() ? "" : " It is also wrong with " + others + "."),
                    example == null ? null : example.divergence());
        }
        if (outcomes.containsValue(new AwaitsScores())) {
            return Gate.notRun("Answers of the coverage pass had yet to be scored.");
        }
        long held = outcomes.values().stream().filter(Held.class::isInstance).count();
        return held == 0
                ? Gate.notRun("No part of the coverage pass could be tested.")
                : Gate.passed("The candidate agrees with the baseline in " + held + " of " + outcomes.size()
                        + " parts, over " + Format.counted(answered, "answer")
                        + (held < outcomes.size() ? "; the others are untested." : "."));
    }

    private static Gate scoped(Gate gate, CoveragePart part, CoverageOutcome outcome) {
        return switch (outcome) {
            case Held(String covers, String gap) ->
                gap == null ? gate.covering(covers) : gate.covering(covers).leaving(behaviour(part), sentence(gap));
            case LeftOut(String reason) -> gate.leaving(behaviour(part), sentence(reason));
            case Broken _, AwaitsScores _ -> gate;
        };
    }

    private static String sentence(String clause) {
        return Character.toUpperCase(clause.charAt(0)) + clause.substring(1).replaceAll("\\.$", "") + ".";
    }

    private static CoverageFigures.Part figures(CoverageAnswers answers, CoverageOutcome outcome) {
        CheckOutcome.Status status = switch (outcome) {
            case Held _ -> CheckOutcome.Status.PASSED;
            case Broken _ -> CheckOutcome.Status.FAILED;
            case LeftOut _, AwaitsScores _ -> CheckOutcome.Status.NOT_RUN;
        };
        return new CoverageFigures.Part(
                answers.part(),
                status,
                answers.pairs().size(),
                answers.pairs().stream()
                        .mapToLong(pair -> pair.candidate().outputTokens())
                        .sum());
    }

    /** An engine of another kind that has no such field is not broken. A build of the baseline's own engine has no such excuse. */
    private CoverageOutcome unlessAnotherEngineLacks(CoveragePart part, CoverageOutcome outcome) {
        return outcome instanceof Broken
                        && (part == CoveragePart.TOP_K || part == CoveragePart.MIN_P)
                        && !candidateHas(
                                part == CoveragePart.TOP_K ? Set.of(OptionalField.TOP_K) : Set.of(OptionalField.MIN_P))
                ? new LeftOut("the candidate is an engine of another kind, and does not take " + words(part))
                : outcome;
    }

    private boolean candidateHas(Set<OptionalField> names) {
        Survey own = launches.baseline().record().survey();
        Survey other = launches.candidate().record().survey();
        return own == null
                || other == null
                || own.habits().dialect().equals(other.habits().dialect())
                || !Collections.disjoint(other.habits().honoured(), names);
    }

    private CoverageOutcome outcome(CoverageAnswers answers) {
        String fault = answers.candidateFault();
        boolean baselineCannot = answers.part() == CoveragePart.TOOL_CALLS
                && launches.baseline().requests(Phase.COVERAGE).stream()
                        .allMatch(request -> request.toolCalls().isEmpty());
        if (fault != null && !baselineCannot) {
            return new Broken(fault, null);
        }
        List<AnswerPair> pairs = answers.pairs();
        if (pairs.isEmpty()) {
            return new LeftOut(fault != null ? "the baseline does not call the tool" : whyNotAsked(answers));
        }
        return switch (answers.part()) {
            case STOP_STRINGS -> CoverageFeatures.stopStrings(answers);
            case CONSTRAINED_JSON ->
                CoverageFeatures.constrainedJson(
                        answers,
                        margins,
                        sides.evidence().engine(Side.BASELINE).map(Thinking::of).orElse(Thinking.NONE));
            case TOOL_CALLS -> CoverageFeatures.toolCalls(answers, sides.policy());
            case OTHER_SCRIPTS ->
                CoverageFeatures.spoiltCharacters(pairs).orElseGet(() -> margins.judge(pairs, scripts(pairs)));
            case TOP_P, TOP_K, MIN_P -> margins.judge(pairs, new Held(words(answers.part()), null));
            case PENALTIES ->
                CoveragePenalties.judge(
                        answers, candidateHas(Set.of(OptionalField.REPETITION_PENALTY, OptionalField.REPEAT_PENALTY)));
            case LADDER -> margins.judge(pairs, ladder(answers));
            case MIXED_BATCH -> margins.judge(pairs, new Held("a batch of mixed lengths", null));
            case LONG_ANSWER -> longAnswer(pairs);
            case PREFIX_CACHE -> margins.judge(pairs, prefixCache(pairs));
        };
    }

    private String whyNotAsked(CoverageAnswers answers) {
        Integer limit = answers.candidateLimit();
        CoveragePart part = answers.part();
        if (limit != null) {
            return "the candidate's context holds only " + Format.counted(limit, "token");
        }
        if (answers.baselineError() != null) {
            return "the baseline did not answer: " + answers.baselineError();
        }
        if (part == CoveragePart.TOOL_CALLS
                && sides.evidence().spec().workload().request().api() != RequestOptions.Api.CHAT) {
            return "tools need the chat API";
        }
        boolean needsLogprobs = EnumSet.of(
                        CoveragePart.TOP_P, CoveragePart.TOP_K, CoveragePart.MIN_P, CoveragePart.LONG_ANSWER)
                .contains(part);
        if (needsLogprobs
                && !margins.scores()
                && sides.evidence()
                        .engine(Side.BASELINE)
                        .filter(Capabilities::logprobs)
                        .isEmpty()) {
            return "the baseline gives no log-probabilities to judge it by";
        }
        return sides.checks().coverage() == Checks.Coverage.FULL
                ? "it does not fit the baseline's context"
                : "there was no room for this in the time for the coverage pass, or in the baseline's context. Use --coverage full to lift the time limit";
    }

    private static Held scripts(List<AnswerPair> pairs) {
        return pairs.stream()
                                .filter(pair -> pair.baseline().output().chars().anyMatch(unit -> unit > 0x2ff))
                                .count()
                        >= 3
                ? new Held("other scripts", null)
                : new Held(
                        "prompts in other scripts",
                        "the baseline seldom answers in them, so only prompts in other scripts were tested");
    }

    private static int longestPrompt(CoverageAnswers ladder) {
        return ladder.pairs().stream()
                .map(AnswerPair::baseline)
                // Where the server counts nothing, a story's words stand for its tokens.
                .mapToInt(request -> requireNonNullElseGet(request.inputTokens(), () -> (int) request.prompt()
                        .text()
                        .chars()
                        .filter(unit -> unit == ' ')
                        .count()))
                .max()
                .orElse(0);
    }

    private Held ladder(CoverageAnswers answers) {
        String longest = Format.counted(longestPrompt(answers), "token");
        Integer limit = answers.candidateLimit();
        Integer given = sides.checks().contextTokens();
        boolean shortened = given != null
                && sides.evidence()
                        .engine(Side.BASELINE)
                        .map(Capabilities::contextTokens)
                        .filter(told -> told <= given)
                        .isEmpty();
        String why;
        if (limit != null) {
            why = "the candidate's context holds only " + Format.counted(limit, "token");
        } else if (answers.baselineError() != null) {
            why = "the baseline did not answer one: " + answers.baselineError();
        } else if (!answers.step(CoveragePart.AT_LIMIT).isEmpty()) {
            why = shortened ? "context_tokens allows no longer ones" : null;
        } else if (sides.checks().coverage() == Checks.Coverage.FULL) {
            why = "the baseline could take no longer ones";
        } else {
            why = "by default none is longer. Use --coverage full to go up to the context limit";
        }
        return new Held(
                "prompts of up to " + longest,
                why == null ? null : "no prompt was longer than " + longest + ": " + why);
    }

    /** With no scores, nothing is known of an answer past the place where it parts from the baseline's. */
    private CoverageOutcome longAnswer(List<AnswerPair> pairs) {
        int tokens = pairs.stream().mapToInt(this::tokensHeld).max().orElse(0);
        CoverageOutcome outcome =
                margins.judge(pairs, new Held("an answer of " + Format.counted(tokens, "token"), null));
        return outcome instanceof Held && tokens < LONG_ANSWER_TOKENS
                ? new LeftOut("only " + Format.counted(tokens, "token")
                        + " of the long answer could be compared with the baseline")
                : outcome;
    }

    private int tokensHeld(AnswerPair pair) {
        return pair.identical()
                ? pair.baseline().outputTokens()
                : sides.sample()
                        .score(pair)
                        .map(score -> score.candidate().margins().length)
                        .or(() -> CoverageParting.of(pair).map(CoverageParting::tokensShared))
                        .orElse(0);
    }

    private Held prefixCache(List<AnswerPair> pairs) {
        PhaseRecord phase = launches.candidate().record().phases().get(Phase.COVERAGE_CACHE);
        Optional<Double> counted = sides.evidence()
                .traits(Side.CANDIDATE)
                .map(traits -> traits.counters().get(ServerCounter.CACHED_TOKENS))
                .map(name -> phase == null ? null : phase.serverCounters().get(name));
        List<Integer> reported = pairs.stream()
                .flatMap(pair -> Stream.ofNullable(pair.candidate().cachedTokens()))
                .toList();
        // A template's opening is in the cache for any prompt, so a hit must cover more than that.
        if (reported.stream().anyMatch(tokens -> tokens >= 64)
                || counted.filter(tokens -> tokens >= 128).isPresent()) {
            return new Held("the prefix cache", null);
        }
        return new Held(
                "repeated prefixes",
                reported.isEmpty() && counted.isEmpty()
                        ? "the candidate does not report whether a repeated prefix hit a cache"
                        : "no repeated prefix hit a cache on the candidate, so its cache seems to be off");
    }

    private static String words(CoveragePart part) {
        return part == CoveragePart.LADDER
                ? "prompts of rising length"
                : behaviour(part).words();
    }

    private static Behaviour behaviour(CoveragePart part) {
        return switch (part) {
            case STOP_STRINGS -> Behaviour.STOP_STRINGS;
            case CONSTRAINED_JSON -> Behaviour.CONSTRAINED_JSON;
            case TOOL_CALLS -> Behaviour.TOOL_CALLS;
            case OTHER_SCRIPTS -> Behaviour.OTHER_SCRIPTS;
            case TOP_P -> Behaviour.TOP_P;
            case TOP_K -> Behaviour.TOP_K;
            case MIN_P -> Behaviour.MIN_P;
            case PENALTIES -> Behaviour.PENALTIES;
            case LADDER -> Behaviour.LONG_PROMPTS;
            case MIXED_BATCH -> Behaviour.MIXED_BATCH;
            case LONG_ANSWER -> Behaviour.LONG_ANSWER;
            case PREFIX_CACHE -> Behaviour.PREFIX_CACHE;
        };
    }
}
