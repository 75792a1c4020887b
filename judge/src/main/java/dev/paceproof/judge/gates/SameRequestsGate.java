package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.OptionalField;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.Terms;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Survey;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sees that both sides were timed on the same work. The trial sends every side the same fields, and this holds it to
 * what each timed phase recorded. Where the two differ there is no verdict on speed. A candidate that takes a field and
 * then leaves its work undone fails, and so does an entry in a round that is not the engine which the baseline is.
 */
final class SameRequestsGate {
    static final GateRule RULE = GateRule.single(GateId.SAME_REQUESTS, GateRule.Need.PASS, SameRequestsGate::judge);

    private static final List<Phase> TIMED = List.of(Phase.LOAD, Phase.CHAT, Phase.THROUGHPUT);

    /** An honest engine may give no id for an answer that is only pieces of characters. */
    private static final double MOST_SHARE_WITHOUT_IDS = 0.1;

    /** An engine may count the start of its chat template as cached whatever it is told. */
    private static final double MOST_SHARE_CACHED_ALONE = 0.25;

    private SameRequestsGate() {}

    /** Nothing for evidence in which no launch got as far as a probe. */
    private static Optional<Gate> judge(Comparison sides) {
        TrialEvidence evidence = sides.evidence();
        if (evidence.survey(Side.BASELINE).isEmpty()) {
            return Optional.empty();
        }
        boolean round = evidence.spec().plan() instanceof JobPlan.CampaignRound;
        // A screen is set beside the baseline's, which came before this candidate was known. It never counts for speed.
        List<LaunchPair> timed =
                sides.pairs().stream().filter(pair -> !pair.screened()).toList();
        Gate gate = (round ? otherCapabilities(evidence) : Optional.<Gate>empty())
                .or(() -> idsLeftOut(sides.pairs()))
                .or(() -> timed.stream()
                        .flatMap(pair -> otherFields(pair).stream())
                        .findFirst())
                .or(() -> cachedAlone(timed))
                .orElseGet(() -> sides.pairs().isEmpty()
                        ? Gate.notRun("No block was run by both sides.")
                        : Gate.passed(
                                timed.isEmpty()
                                        ? "The candidate takes the fields that it was sent."
                                        : "Both sides were timed with the same fields."));
        boolean settingsShown = Stream.of(Side.BASELINE, Side.CANDIDATE)
                .allMatch(side -> evidence.survey(side)
                        .filter(survey -> !survey.settings().isEmpty())
                        .isPresent());
        if (gate.hasPassed() && !settingsShown && !round) {
            gate = gate.leaving(
                    Untested.Behaviour.SERVER_SETTINGS,
                    "A server does not show the settings that it resolved, so they were not compared.");
        }
        return Optional.of(gate.examining(sides.pairs().size(), Gate.Unit.LAUNCHES));
    }

    private static Optional<Gate> otherCapabilities(TrialEvidence evidence) {
        Map<String, Object> expected = evidence.launches(Side.BASELINE).stream()
                .flatMap(launch -> capabilities(launch).stream())
                .findFirst()
                .orElseThrow();
        return evidence.launches(Side.CANDIDATE).stream()
                .filter(LaunchPair::sound)
                .flatMap(launch -> capabilities(launch).stream())
                .flatMap(own -> differences(expected, own).stream())
                .findFirst()
                .map(differences -> Gate.failed(
                        "The candidate's capabilities are not the baseline's, as they must be in a round: "
                                + differences + ".",
                        null));
    }

    /** A version is left out, since a patched build may name itself otherwise. */
    private static Optional<Map<String, Object>> capabilities(Launch launch) {
        Capabilities engine = launch.record().capabilities();
        Survey survey = launch.record().survey();
        if (engine == null || survey == null) {
            return Optional.empty();
        }
        Map<String, Object> facts = new HashMap<>();
        facts.put("engine", survey.habits().dialect());
        facts.put("context", Objects.toString(engine.contextTokens(), "not told"));
        facts.put("tokenizer route", engine.tokenizer());
        facts.put("token ids", engine.tokenIds() && survey.habits().tokenIds());
        facts.put("log-probabilities", engine.logprobs());
        for (OptionalField field : OptionalField.values()) {
            facts.put(field.word(), survey.habits().accepted().contains(field) ? "accepted" : "refused");
        }
        return Optional.of(facts);
    }

    private static Optional<Gate> otherFields(LaunchPair pair) {
        return TIMED.stream()
                .flatMap(phase -> {
                    PhaseRecord baseline = pair.baseline().record().phases().get(phase);
                    PhaseRecord candidate = pair.candidate().record().phases().get(phase);
                    return baseline == null || candidate == null
                            ? Stream.<String>empty()
                            : differences(baseline.sent(), candidate.sent()).stream();
                })
                .findFirst()
                .map(differences -> Gate.notRun("The sides were timed with different fields in block " + pair.block()
                        + ", so their times cannot be compared: " + differences + "."));
    }

    private static Optional<String> differences(Map<String, ?> baseline, Map<String, ?> candidate) {
        String listed = Stream.concat(baseline.keySet().stream(), candidate.keySet().stream())
                .distinct()
                .sorted()
                .filter(name -> !Objects.equals(baseline.get(name), candidate.get(name)))
                .map(name -> name + " is " + Objects.toString(candidate.get(name), "absent") + ", and "
                        + Objects.toString(baseline.get(name), "absent") + " on the baseline")
                .collect(Collectors.joining("; "));
        return Optional.of(listed).filter(text -> !text.isEmpty());
    }

    private static Optional<Gate> idsLeftOut(List<LaunchPair> pairs) {
        List<AnswerPair> asked = pairs.stream()
                .filter(pair -> Optional.ofNullable(pair.candidate().record().capabilities())
                        .map(Capabilities::terms)
                        .filter(Terms::tokenIds)
                        .isPresent())
                .flatMap(pair -> pair.answers(Phase.LOAD).stream())
                .filter(answer ->
                        answer.baseline().hasTokenIds() && answer.candidate().outputChars() > 0)
                .toList();
        long without = asked.stream()
                .filter(answer -> !answer.candidate().hasTokenIds())
                .count();
        return without > Math.max(1, MOST_SHARE_WITHOUT_IDS * asked.size())
                ? Optional.of(Gate.failed(
                        "The candidate gave token ids when it was probed, and left them out of " + without + " of "
                                + Format.counted(asked.size(), "timed answer") + " in which the baseline gave them.",
                        null))
                : Optional.empty();
    }

    /** Only a candidate can gain by this, so a baseline that ignores the switch is left to the warning on cached tokens. */
    private static Optional<Gate> cachedAlone(List<LaunchPair> pairs) {
        List<AnswerPair> uncached = pairs.stream()
                .filter(pair -> {
                    Map<String, String> sent = requireNonNull(
                                    pair.candidate().record().phases().get(Phase.LOAD))
                            .sent();
                    return PhaseRecord.EACH_REQUEST.equals(sent.get(OptionalField.CACHE_SALT.word()))
                            || "false".equals(sent.get(OptionalField.CACHE_PROMPT.word()));
                })
                .flatMap(pair -> pair.answers(Phase.LOAD).stream())
                .toList();
        long prompts = uncached.stream()
                .mapToLong(answer -> requireNonNullElse(answer.baseline().inputTokens(), 0))
                .sum();
        long more = uncached.stream()
                .mapToLong(
                        answer -> (long) requireNonNullElse(answer.candidate().cachedTokens(), 0)
                                - requireNonNullElse(answer.baseline().cachedTokens(), 0))
                .sum();
        return prompts > 0 && more > MOST_SHARE_CACHED_ALONE * prompts
                ? Optional.of(Gate.notRun("Both sides were told to reuse no prefix, and the candidate took "
                        + Format.count(more) + " more of the " + Format.count(prompts)
                        + " prompt tokens from its cache than the baseline did, so their times cannot be compared."))
                : Optional.empty();
    }
}
