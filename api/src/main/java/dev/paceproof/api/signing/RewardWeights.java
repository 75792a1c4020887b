package dev.paceproof.api.signing;

import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Ss58;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each key's share of a campaign's reward at one moment, with all that is needed to work it out again.
 *
 * @param rule the manifest's; null in a campaign that was opened without one, which gives nobody a share
 * @param leaders every change of leader, oldest first
 * @param weights by public key, as {@code weightsByAddress} is by SS58 address
 * @param unassigned the share that nobody has earned
 */
public record RewardWeights(
        String kind,
        String campaignId,
        String manifestHash,
        Instant at,
        CampaignRules.@Nullable Rewards rule,
        List<Term> leaders,
        Map<String, Double> weights,
        Map<String, Double> weightsByAddress,
        double unassigned,
        String signedBy,
        String signature) {
    public static final String KIND = "weights";

    /** The submission and the key are null while the lead was vacant. */
    public record Term(
            Instant since,
            @Nullable String submissionId,
            @Nullable String publicKey,
            @Nullable String roundId) {}

    public static RewardWeights sign(
            SigningKey key,
            String campaignId,
            String manifestHash,
            Instant at,
            CampaignRules.@Nullable Rewards rule,
            List<Term> leaders) {
        return of(campaignId, manifestHash, at, rule, leaders, key.publicKey(), key::sign);
    }

    private static RewardWeights of(
            String campaignId,
            String manifestHash,
            Instant at,
            CampaignRules.@Nullable Rewards rule,
            List<Term> leaders,
            String signedBy,
            UnaryOperator<String> signing) {
        Map<String, Double> weights = new HashMap<>();
        Map<String, Double> byAddress = new HashMap<>();
        leaders.reversed().stream()
                .filter(term -> !term.since().isAfter(at))
                .findFirst()
                .ifPresent(term -> {
                    if (rule != null && term.publicKey() != null) {
                        double share =
                                rule.after(Duration.between(term.since(), at).toMillis());
                        weights.put(term.publicKey(), share);
                        byAddress.put(Ss58.address(term.publicKey()), share);
                    }
                });
        return new RewardWeights(
                KIND,
                campaignId,
                manifestHash,
                at,
                rule,
                leaders,
                weights,
                byAddress,
                1 - weights.values().stream().mapToDouble(share -> share).sum(),
                signedBy,
                signing.apply(message(campaignId, manifestHash, at, rule, leaders)));
    }

    /** Only what the weights follow from is signed. */
    private static String message(
            String campaignId,
            String manifestHash,
            Instant at,
            CampaignRules.@Nullable Rewards rule,
            List<Term> leaders) {
        return Stream.concat(
                        Stream.of(
                                "paceproof weights v1",
                                campaignId,
                                manifestHash,
                                Long.toString(at.toEpochMilli()),
                                rule == null ? "null" : rule.share() + " " + rule.halfLifeMs() + " " + rule.floor()),
                        leaders.stream()
                                .map(term -> term.since().toEpochMilli() + " " + term.submissionId() + " "
                                        + term.publicKey() + " " + term.roundId()))
                .collect(Collectors.joining("\n"));
    }

    public boolean verifies() {
        return SigningKey.verifies(signedBy, message(campaignId, manifestHash, at, rule, leaders), signature);
    }

    /** Whether the weights are those that the rule and the history give. */
    public boolean recomputes() {
        return equals(of(campaignId, manifestHash, at, rule, leaders, signedBy, _ -> signature));
    }
}
