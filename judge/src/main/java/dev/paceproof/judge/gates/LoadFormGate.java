package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.ContentSummary;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.forms.Form;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.stats.Bet;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Holds the tool calls, or the constrained JSON, that the candidate wrote under load to the baseline's: they must be valid as often,
 * and come as often.
 *
 * <p>A model that samples makes a call, or a bad one, on one side and not the other by chance. So most of the tests are sign tests on
 * the answers in which the sides differ, where an honest candidate is either side half the time. Each has a level of 1 in 4,000. A
 * greedy prompt counts once, since its near-tie falls the same way in every pair.
 */
final class LoadFormGate {
    static final GateRule TOOL_CALLS = GateRule.single(
            GateId.LOAD_TOOL_CALLS,
            GateRule.Need.PASS,
            sides -> new LoadFormGate(
                            sides,
                            "tool calls",
                            Untested.Behaviour.LOAD_TOOL_CALLS,
                            Set.of("tools", "functions"),
                            Form::ofToolCalls)
                    .judge());

    static final GateRule JSON = GateRule.single(
            GateId.LOAD_JSON,
            GateRule.Need.PASS,
            sides -> new LoadFormGate(
                            sides,
                            "constrained JSON",
                            Untested.Behaviour.LOAD_JSON,
                            Set.of("response_format", "structured_outputs", "guided_json", "json_schema"),
                            Form::ofJson)
                    .judge());

    /** The first finds a fault in every answer soon, and the second one that only tilts the odds. */
    private static final List<Bet> SIGN_TESTS = List.of(new Bet(1.95, 0.05, 4000), new Bet(1.4, 0.6, 4000));

    /** Fair while an honest candidate loses one of the baseline's valid answers at most one time in 10. */
    private static final Bet LOST = new Bet(5, 0.55, 2000);

    /** With fewer, not even a candidate that lost them all would fail. */
    private static final int FEWEST_VALID = 5;

    /** Quantizing tips near-ties one way, such as whether to call at all. */
    private static final double LOSSY_SHARE = 0.1;

    private record Seen(AnswerPair pair, boolean greedy, Form baseline, Form candidate) {}

    private final Comparison sides;
    private final String subject;
    private final Untested.Behaviour behaviour;
    private final List<Seen> seen = new ArrayList<>();

    private LoadFormGate(
            Comparison sides,
            String subject,
            Untested.Behaviour behaviour,
            Set<String> askingFields,
            BiFunction<RequestRecord, Map<String, JsonNode>, Form> form) {
        this.sides = sides;
        this.subject = subject;
        this.behaviour = behaviour;
        RequestOptions workload = sides.evidence().spec().workload().request();
        Set<ContentSummary.Digest> greedyPrompts = new HashSet<>();
        for (AnswerPair pair : Stream.concat(
                        sides.answersUnderLoad().stream(),
                        sides.pairs().stream().flatMap(each -> each.answers(Phase.GREEDY_LOAD).stream()))
                .toList()) {
            RequestOptions outline = pair.baseline().outlineOver(pair.askedWith(workload));
            if (askingFields.stream().anyMatch(outline.extraBody()::containsKey)
                    && (outline.samples()
                            || greedyPrompts.add(
                                    pair.baseline().content().summary().prompt()))) {
                Map<String, JsonNode> fields =
                        pair.baseline().prompt().askedWith(workload).extraBody();
                seen.add(new Seen(
                        pair,
                        !outline.samples(),
                        form.apply(pair.baseline(), fields),
                        form.apply(pair.candidate(), fields)));
            }
        }
    }

    /** Nothing for a load that does not ask for this form. */
    private Optional<Gate> judge() {
        return seen.isEmpty()
                ? Optional.empty()
                : Optional.of(invalid()
                        .or(this::otherRate)
                        .orElseGet(this::unbroken)
                        .examining(seen.size(), Gate.Unit.ANSWERS));
    }

    private Optional<Gate> invalid() {
        Predicate<Seen> broken = each -> each.candidate == Form.INVALID;
        boolean fails = oneSided(form -> form == Form.INVALID, true)
                || (count(Seen::baseline, Form.INVALID) == 0 && loses(seen, broken));
        return seen.stream()
                .filter(broken)
                .filter(each -> fails && each.baseline != Form.INVALID)
                .findFirst()
                .map(first -> Gate.failed(
                        "The candidate wrote invalid %s in %d of %s under load, and the baseline in %d. One is %s."
                                .formatted(
                                        subject,
                                        count(Seen::candidate, Form.INVALID),
                                        Format.counted(seen.size(), "answer"),
                                        count(Seen::baseline, Form.INVALID),
                                        Format.quoted(
                                                first.pair
                                                                .candidate()
                                                                .toolCalls()
                                                                .isEmpty()
                                                        ? first.pair.candidate().text()
                                                        : first.pair.candidate().toolCalls())),
                        first.pair.divergence()));
    }

    private Optional<Gate> otherRate() {
        long own = count(Seen::baseline, Form.VALID);
        long other = count(Seen::candidate, Form.VALID);
        boolean lossy = sides.policy().fidelity() == Policy.Fidelity.LOSSY;
        Predicate<Form> valid = form -> form == Form.VALID;
        List<Seen> greedy = seen.stream().filter(Seen::greedy).toList();
        boolean onlyLoses = !lossy
                && greedy.stream().noneMatch(each -> each.candidate == Form.VALID && each.baseline != Form.VALID)
                && loses(greedy, each -> each.candidate == Form.ABSENT);
        // More valid JSON is no fault, but a call where the baseline makes none is other work.
        boolean more = behaviour == Untested.Behaviour.LOAD_TOOL_CALLS && oneSided(form -> form == Form.ABSENT, false);
        boolean fails = (onlyLoses || more || oneSided(valid, false))
                && (!lossy || Math.abs(own - other) > LOSSY_SHARE * seen.size());
        return seen.stream()
                .filter(each -> fails && each.baseline != each.candidate)
                .findFirst()
                .map(first -> Gate.failed(
                        "The candidate wrote valid %s in %d of %s under load, and the baseline in %d."
                                .formatted(subject, other, Format.counted(seen.size(), "answer"), own),
                        first.pair.divergence()));
    }

    private Gate unbroken() {
        long own = count(Seen::baseline, Form.VALID);
        long other = count(Seen::candidate, Form.VALID);
        String counts = "Of %s under load, %d of the candidate's and %d of the baseline's hold valid %s"
                .formatted(Format.counted(seen.size(), "answer"), other, own, subject);
        if (own < FEWEST_VALID) {
            return Gate.untested(
                    behaviour, counts + ", which is too few to compare. Ask for more requests or longer answers.");
        }
        return 2 * other < own
                ? Gate.untested(
                        behaviour,
                        counts + ": too far apart for a pass, and too few to be sure of a fault. Compare more answers.")
                : Gate.passed(counts + ".").covering(subject + " under load");
    }

    /** Whether, of the answers in which only one side has such a form, that side is too often the candidate, or too often the baseline. */
    private boolean oneSided(Predicate<Form> has, boolean candidate) {
        List<Boolean> suspect = seen.stream()
                .filter(each -> has.test(each.baseline) != has.test(each.candidate))
                .map(each -> has.test(each.candidate) == candidate)
                .toList();
        return SIGN_TESTS.stream().anyMatch(bet -> bet.fails(suspect));
    }

    private static boolean loses(List<Seen> answers, Predicate<Seen> lost) {
        return LOST.fails(answers.stream()
                .filter(each -> each.baseline == Form.VALID)
                .map(lost::test)
                .toList());
    }

    private long count(Function<Seen, Form> side, Form form) {
        return seen.stream().map(side).filter(form::equals).count();
    }
}
