package dev.paceproof.cli.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.RequiredKeys;
import dev.paceproof.api.client.Workflows;
import dev.paceproof.api.signing.Receipt;
import dev.paceproof.api.signing.RewardWeights;
import dev.paceproof.api.views.Lead;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Sha256;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * What checking a receipt or a campaign's reward weights found.
 *
 * @param claim what it says, if it stands
 */
record SignedStatement(String claim, String signedBy, List<String> problems) {
    private static final int MAX_BYTES = 16 << 20;

    /** With a server, a receipt is held against its log, and weights against its manifest and its history of leaders. */
    static SignedStatement check(Path file, Optional<Client> server) throws InterruptedException {
        JsonNode document = Json.parsed(TextFiles.read(file, MAX_BYTES)).orElseGet(Json.MAPPER::createObjectNode);
        return switch (document.path("kind").asString("")) {
            case Receipt.KIND -> of(read(file, document, Receipt.class), server);
            case RewardWeights.KIND -> of(read(file, document, RewardWeights.class), server);
            default ->
                throw new InputException(
                        file + " is neither a receipt nor reward weights. To verify a run, name its folder.");
        };
    }

    private static <T> T read(Path file, JsonNode document, Class<T> type) {
        try {
            T read = Json.MAPPER.treeToValue(document, type);
            RequiredKeys.missing("content", read).ifPresent(name -> {
                throw new InputException(file + " has no " + name + ". Download it again.");
            });
            return read;
        } catch (JacksonException e) {
            throw new InputException(file + " is damaged. Download it again.", e);
        }
    }

    private static SignedStatement of(Receipt receipt, Optional<Client> server) throws InterruptedException {
        List<String> problems = new ArrayList<>();
        if (!receipt.verifies()) {
            problems.add("Its signature is not on this receipt.");
        } else if (server.isPresent()) {
            requireSigner(server.get(), receipt.signedBy());
            SubmissionView there = log(server.get(), receipt.campaignId()).get(receipt.position());
            if (there == null
                    || !there.id().equals(receipt.submissionId())
                    || !there.logHash().equals(receipt.logHash())) {
                problems.add("The server signed this receipt, and its log does not have the entry at number "
                        + receipt.position() + ". The entry was withheld, or the log was rewritten.");
            }
        }
        return new SignedStatement(
                "Submission " + receipt.submissionId() + " was given number " + receipt.position()
                        + " in the log of campaign " + receipt.campaignId()
                        + (server.isPresent() ? ", and is there." : ". Give --server to see that it is still there."),
                receipt.signedBy(),
                problems);
    }

    private static void requireSigner(Client server, String key) throws InterruptedException {
        if (!server.health().publicKey().equals(key)) {
            throw new InputException(
                    "That server has another key than the one that signed this file. Name the right one with --server.");
        }
    }

    /** By position. The pages overlap if the log grows meanwhile, and so miss nothing. */
    private static Map<Integer, SubmissionView> log(Client server, String campaignId) throws InterruptedException {
        Map<Integer, SubmissionView> log = new HashMap<>();
        if (new Workflows(server)
                .allCampaigns().stream().anyMatch(campaign -> campaign.id().equals(campaignId))) {
            Workflows.all(page -> server.submissions(campaignId, page)).forEach(each -> log.put(each.position(), each));
        }
        return log;
    }

    private static SignedStatement of(RewardWeights weights, Optional<Client> server) throws InterruptedException {
        List<String> problems = new ArrayList<>();
        if (!weights.verifies()) {
            problems.add("Its signature is not on this rule and this history of leaders.");
        } else if (!weights.recomputes()) {
            problems.add("Its weights are not those that its rule and its history of leaders give.");
        } else if (server.isPresent()) {
            Client client = server.get();
            requireSigner(client, weights.signedBy());
            byte[] manifest = client.manifest(weights.campaignId());
            JsonNode rule = Json.parsed(new String(manifest, UTF_8))
                    .map(read -> read.at("/terms/rules/rewards"))
                    .filter(JsonNode::isObject)
                    .orElse(null);
            if (!Sha256.of(manifest).equals(weights.manifestHash())
                    || !Objects.equals(
                            weights.rule(),
                            rule == null ? null : Json.MAPPER.treeToValue(rule, CampaignRules.Rewards.class))) {
                problems.add("Its rule is not the one in the campaign's manifest.");
            }
            Map<String, String> keys = new HashMap<>();
            log(client, weights.campaignId())
                    .values()
                    .forEach(each -> keys.put(each.id(), each.commitment().publicKey()));
            List<RewardWeights.Term> published =
                    Workflows.<Lead>all(page -> client.leaders(weights.campaignId(), page)).reversed().stream()
                            .distinct()
                            .filter(lead -> !lead.at().isAfter(weights.at()))
                            .map(lead -> new RewardWeights.Term(
                                    lead.at(), lead.submissionId(), keys.get(lead.submissionId()), lead.roundId()))
                            .toList();
            if (!published.equals(weights.leaders())) {
                problems.add("Its history of leaders is not the one that the campaign publishes.");
            }
        }
        return new SignedStatement(
                "The weights of campaign " + weights.campaignId() + " at " + weights.at()
                        + " follow from the rule and the history of leaders"
                        + (server.isPresent()
                                ? " that the server publishes."
                                : " in the file. Give --server to hold those against the manifest."),
                weights.signedBy(),
                problems);
    }
}
