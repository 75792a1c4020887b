package dev.paceproof.campaign.hooks;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.evidence.text.Ss58;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The operator's commands that a campaign can call for. Each is null where the server was started without it. */
public record Hooks(
        @Nullable OperatorCommand admission, @Nullable OperatorCommand randomness) {
    public static final Hooks NONE = new Hooks(null, null);

    /** The flag that these rules need and the server lacks. */
    public Optional<String> missingFor(CampaignRules rules) {
        return rules.admission() != null && admission == null
                ? Optional.of("--admission")
                : rules.randomness() != null && randomness == null ? Optional.of("--randomness") : Optional.empty();
    }

    /** The proof's id is the command's own name for it, which is the same however the proof is spelt. */
    public record Accepted(Details.Admitted admitted, String proofId) {}

    /** Throws a {@link Refusal} for "reject" and for "later". A command that fails admits nobody. */
    public Accepted admit(Commitment commitment, String proof) throws InterruptedException {
        OperatorCommand command = present(admission, "--admission");
        JsonNode answer = command.ask(Map.of(
                "PACEPROOF_CAMPAIGN", commitment.campaignId(),
                "PACEPROOF_PUBLIC_KEY", commitment.publicKey(),
                "PACEPROOF_ADDRESS", Ss58.address(commitment.publicKey()),
                "PACEPROOF_PATCH_HASH", commitment.patchHash(),
                "PACEPROOF_PROOF", proof));
        String reason = answer.has("reason") ? " " + command.text(answer, "reason") : "";
        return switch (command.text(answer, "answer")) {
            case "accept" -> {
                if (!answer.path("order").isIntegralNumber()
                        || !answer.path("order").canConvertToLong()) {
                    throw command.failure("its order must be a whole number");
                }
                yield new Accepted(
                        new Details.Admitted(
                                command.text(answer, "identity"),
                                answer.path("order").asLong()),
                        answer.has("proof_id") ? command.text(answer, "proof_id") : proof);
            }
            case "reject" ->
                throw new Refusal(Refusal.Code.NOT_ALLOWED, "The operator's check refused this proof." + reason);
            case "later" ->
                throw new Refusal(
                        Refusal.Code.UNAVAILABLE, "The proof cannot be confirmed yet. Send it again shortly." + reason);
            default -> throw command.failure("its answer must be accept, reject or later");
        };
    }

    /** Nothing while the source has published no value since the round's commitment. */
    public Optional<Round.Mix> mix(RoundRow round) throws InterruptedException {
        OperatorCommand command = present(randomness, "--randomness");
        JsonNode answer = command.ask(Map.of(
                "PACEPROOF_CAMPAIGN", round.campaignId(),
                "PACEPROOF_SEED_COMMITMENT", round.seedCommitment(),
                "PACEPROOF_AFTER", Long.toString(Math.ceilDiv(round.startedAt().toEpochMilli(), 1000))));
        return answer.path("answer").asString("").equals("later")
                ? Optional.empty()
                : Optional.of(
                        new Round.Mix(round.seed(), command.text(answer, "source"), command.text(answer, "entropy")));
    }

    private static OperatorCommand present(@Nullable OperatorCommand command, String flag) {
        if (command == null) {
            throw new Unavailable(
                    "The command of " + flag,
                    new IOException("an open campaign needs it, and the server was started without it"));
        }
        return command;
    }
}
