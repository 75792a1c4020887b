package dev.paceproof.server.pages;

import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.api.views.CampaignState;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.report.trial.TrialParts;
import dev.paceproof.report.trial.WorkloadWords;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import tools.jackson.databind.JsonNode;

/**
 * What a newcomer needs from a campaign's page: how to enter, and the rules.
 *
 * @param trial as the manifest froze it; empty for a draft
 */
record CampaignRulesParts(Campaign campaign, Optional<JsonNode> trial) {
    static CampaignRulesParts of(Storage storage, Campaign campaign) {
        try {
            return new CampaignRulesParts(
                    campaign,
                    campaign.manifestHash() == null
                            ? Optional.empty()
                            : Json.parsed(new String(storage.blobs().get(campaign.manifestHash()), UTF_8))
                                    .map(manifest -> manifest.at("/terms/trial")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    DomContent howToEnter(String serverUrl) {
        if (campaign.state() != CampaignState.OPEN) {
            return p(campaign.state() == CampaignState.CLOSED
                            ? "This campaign is closed, and takes no more entries."
                            : campaign.problem() != null && !campaign.opening()
                                    ? "This campaign failed to open, and takes no entries. Its operator can see why."
                                    : "This campaign is not open yet, and takes no entries.")
                    .withClass("note neutral");
        }
        String server = " --server " + ShellWords.quote(serverUrl);
        CampaignRules rules = campaign.rules();
        return section(
                        h2("How to enter"),
                        p(
                                text("An entry is a patch that makes this engine faster and keeps to "),
                                a("the rules").withHref("#rules"),
                                text(". You need Paceproof, git, and Linux to rehearse.")),
                        Html.commands(
                                "1. Make your signing key, and fetch the engine's source."
                                        + (rules.submitters().anyone()
                                                ? ""
                                                : " Send the key that is printed to the operator, who must allow it."),
                                "paceproof keygen",
                                "paceproof campaign fetch " + campaign.id() + server + " --out contest"),
                        Html.commands(
                                "2. Edit the files in contest/source, and save your change as a patch.",
                                "git -C contest/source add --all",
                                "git -C contest/source diff HEAD > my.patch"),
                        Html.commands(
                                "3. Check it against the rules (the preflight), and rehearse a round on your own machine.",
                                "paceproof preflight contest/campaign.json my.patch",
                                "paceproof compare contest/campaign.json --patch my.patch"),
                        rules.admission() == null
                                ? Html.commands(
                                        "4. Submit it. This follows it until it has a verdict.",
                                        "paceproof submit my.patch --campaign " + campaign.id() + server)
                                : Html.commands(
                                        "4. Save your proof in proof.txt, and submit. The proof is: "
                                                + rules.admission(),
                                        "paceproof submit my.patch --campaign " + campaign.id() + server
                                                + " --proof \"$(cat proof.txt)\""))
                .withId("enter");
    }

    DomContent rules() {
        CampaignRules rules = campaign.rules();
        SequencedMap<String, DomContent> facts = new LinkedHashMap<>();
        trial.ifPresent(frozen -> {
            Workload workload = Json.MAPPER.treeToValue(frozen.path("workload"), Workload.class);
            Policy policy = Json.MAPPER.treeToValue(frozen.path("policy"), Policy.class);
            Integer requests = workload.traffic().requests();
            facts.put(
                    "workload",
                    text(WorkloadWords.prompts(workload.prompts()) + "; "
                            + (requests == null ? "" : Format.counted(requests, "request") + ", ")
                            + WorkloadWords.traffic(workload.traffic()) + ". Each round draws them afresh."));
            facts.put(
                    "what is timed",
                    text(TrialParts.primaryLabel(policy.primaryMetric()) + ". To lead, an entry must save at least "
                            + Format.percent(policy.minGain()) + " of the leader's."));
            facts.put(
                    "fidelity",
                    text(
                            Json.word(policy.fidelity()) + ": "
                                    + (policy.fidelity() == Policy.Fidelity.EXACT
                                            ? "every answer must be the baseline's, token for token."
                                            : policy.fidelity() == Policy.Fidelity.LOSSY
                                                    ? "answers may differ from the baseline's, within the manifest's budget for damage."
                                                    : "answers may differ from the baseline's only as rounding would make them.")));
        });
        facts.put("ceilings", text(WorkloadWords.ceilings(campaign.ceilings())));
        facts.put(
                "frozen API",
                rules.surface().isEmpty()
                        ? text("none")
                        : each(
                                text("A patch must pass this check of the public API, which the preflight runs: "),
                                code(ShellWords.join(rules.surface())
                                        .replaceFirst("^(/bin/)?(ba)?sh -e?c '(.*)'$", "$3")
                                        .replace("'\\''", "'"))));
        facts.put("allowed paths", code(String.join("  ", rules.allow())));
        facts.put("denied paths", rules.deny().isEmpty() ? text("none") : code(String.join("  ", rules.deny())));
        facts.put(
                "patches",
                text("Up to " + Format.count((long) rules.maxPatchBytes()) + " bytes. "
                        + (rules.scan() ? "Lines that hide code are refused. " : "")
                        + switch (rules.reveal()) {
                            case NEVER -> "They and their logs stay private.";
                            case AFTER_SCORING ->
                                "A scored one is published with its logs at once. Any other stays private.";
                            case AFTER_CLOSE ->
                                "Scored ones are published with their logs when the campaign closes. Any other stays private.";
                        }));
        facts.put(
                "who may submit",
                text((rules.submitters().anyone() ? "Any key" : "Keys on the allow-list") + ", with "
                        + Format.counted(rules.submitters().quota(), "submission") + " under way at a time."
                        + (rules.admission() == null ? "" : " Each needs a proof: " + rules.admission())));
        Optional.ofNullable(rules.randomness()).ifPresent(source -> facts.put("public randomness", text(source)));
        Optional.ofNullable(rules.rewards())
                .ifPresent(rule -> facts.put(
                        "rewards",
                        text("A new leader's share is " + Format.percent(rule.share()) + ". It falls halfway to "
                                + Format.percent(rule.floor()) + " every " + Format.duration(rule.halfLifeMs())
                                + ".")));
        facts.put("commit", code(campaign.sourceCommit()));
        facts.put(
                "manifest",
                campaign.manifestHash() == null
                        ? text("not frozen yet")
                        : a(code(campaign.manifestHash())).withHref("/api/campaigns/" + campaign.id() + "/manifest"));
        return section(h2("The rules"), Html.facts(List.copyOf(facts.entrySet())))
                .withId("rules");
    }
}
