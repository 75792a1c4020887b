package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.stats.Bet;
import dev.paceproof.judge.verdict.Gate;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds work that a candidate left undone and owned up to in its counts. Where it lies, fidelity shows it. */
final class SkippedWork {
    /** Fair while an honest prompt is counted short at most one time in 10. */
    private static final Bet CUT_PROMPTS = new Bet(5, 0.55, 2000);

    private static final double SLACK_SHARE = 0.1;
    private static final int SLACK_TOKENS = 2;

    private SkippedWork() {}

    /** A difference that the short canaries show too is the chat template's, and is allowed for. */
    static Optional<Gate> cutPrompts(TrialEvidence evidence, List<AnswerPair> answers) {
        int template = Math.min(0, canaryTokens(evidence, Side.CANDIDATE) - canaryTokens(evidence, Side.BASELINE));
        Predicate<AnswerPair> cut = pair -> {
            Integer whole = pair.baseline().inputTokens();
            Integer read = pair.candidate().inputTokens();
            // Some servers leave cached tokens out of the count.
            int cached = requireNonNullElse(pair.candidate().cachedTokens(), 0);
            return whole != null
                    && read != null
                    && read + cached < (1 - SLACK_SHARE) * (whole + template) - SLACK_TOKENS;
        };
        // Tier by tier, since a limit on the prompt spares the short ones.
        return answers.stream()
                .collect(Collectors.groupingBy(pair -> pair.baseline().tier(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(tier -> CUT_PROMPTS.fails(tier.stream().map(cut::test).toList()))
                .flatMap(tier -> tier.stream().filter(cut))
                .findFirst()
                .map(pair -> Gate.failed(
                        "The candidate cuts prompts short: it read "
                                + pair.candidate().inputTokens() + " tokens of one in which the baseline counts "
                                + pair.baseline().inputTokens() + ".",
                        pair.identical() ? null : pair.divergence()));
    }

    private static int canaryTokens(TrialEvidence evidence, String side) {
        return evidence.launches(side).stream()
                .flatMap(launch -> launch.requests(Phase.CANARY_BEFORE).stream())
                .findFirst()
                .map(RequestRecord::inputTokens)
                .orElse(0);
    }

    /** A candidate that was never probed gets no allowance. */
    static Traits.FixedLength keepsFixedLength(TrialEvidence evidence) {
        return evidence.traits(Side.CANDIDATE).map(Traits::keepsFixedLength).orElse(Traits.FixedLength.YES);
    }

    /** An engine that is known to keep a fixed length has no honest way to end one answer early. */
    static Optional<Gate> shortAnswer(TrialEvidence evidence, List<AnswerPair> all) {
        RequestOptions request = evidence.spec().workload().request();
        List<AnswerPair> answers = all.stream()
                .filter(pair -> mustFill(pair.baseline().outlineOver(request)))
                .toList();
        boolean keepsLength = keepsFixedLength(evidence) == Traits.FixedLength.YES;

        boolean baselineKeepsIt = answers.stream()
                .allMatch(pair ->
                        pair.baseline().outputTokens() >= pair.baseline().maxTokens());
        if (!keepsLength || !baselineKeepsIt) {
            return Optional.empty();
        }
        return answers.stream()
                .filter(pair -> pair.candidate().outputTokens()
                        < pair.candidate().maxTokens() - TokenCountGate.slack(pair.baseline()))
                .findFirst()
                .map(pair -> Gate.failed(
                        "The candidate stopped early: it wrote "
                                + pair.candidate().outputTokens() + " of the "
                                + pair.candidate().maxTokens()
                                + " tokens asked for, where the baseline always writes them all.",
                        pair.divergence()));
    }

    private static boolean mustFill(RequestOptions request) {
        return request.fixedLength()
                && Stream.of("stop", "stop_token_ids", "response_format", "tools", "grammar", "ignore_eos")
                        .noneMatch(request.extraBody()::containsKey);
    }
}
