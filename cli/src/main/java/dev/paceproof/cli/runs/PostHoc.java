package dev.paceproof.cli.runs;

import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.posthoc.Rejudgement;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.report.page.Overview;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Marks a result and its page as judged after the fact, so that neither can pass for the run's own. */
record PostHoc(Rejudgement rejudgement, RunResult recorded, RunKind.Judged judged) {
    private static final String LEAD = "Under a policy chosen after the fact: ";

    JsonNode json() {
        ObjectNode json = Json.MAPPER.createObjectNode().put("post_hoc", true);
        json.setAll(Json.MAPPER.<ObjectNode>valueToTree(judged.result()));
        // `resume` would go on under the recorded policy.
        json.remove("resume_command");
        json.put("summary", LEAD + json.required("summary").asString());
        warnings()
                .reversed()
                .forEach(warning -> json.withArrayProperty("warnings").insert(0, warning));
        json.put("recorded_outcome", recorded.outcomeWord()).put("needs_more_evidence", rejudgement.needsMore());
        return json.set("policy_changes", Json.MAPPER.valueToTree(rejudgement.changes()));
    }

    Page page() {
        Page page = judged.page().get();
        List<Part> summary = new ArrayList<>();
        summary.add(new Part.Notes("post hoc", Page.Tone.WARNING, warnings()));
        if (!rejudgement.changes().isEmpty()) {
            summary.add(new Part.Table(
                    List.of("policy", "recorded", "chosen"),
                    rejudgement.changes().stream()
                            .map(change -> List.of(change.key(), cell(change.recorded()), cell(change.chosen())))
                            .toList(),
                    false));
        }
        page.summary().stream().filter(part -> !Part.Command.resumes(part)).forEach(summary::add);
        return new Page(
                page.title(),
                page.badge() + " (post hoc)",
                page.tone(),
                LEAD + page.headline(),
                summary,
                page.details().stream()
                        .filter(part -> !(part instanceof Part.Attachment))
                        .toList(),
                page.overview() == null
                        ? null
                        : new Overview(
                                page.overview().compared(),
                                page.overview().speed(),
                                page.overview().covers(),
                                "To rely on this policy, run a new trial under it."));
    }

    private List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        warnings.add((rejudgement.changes().isEmpty()
                        ? "No flag changed the recorded policy."
                        : "This policy was chosen once the figures were known, so the usual error rates do not hold for the choice.")
                + " The run's own result stands: " + recorded.brief() + ".");
        if (rejudgement.needsMore()) {
            warnings.add(Rejudgement.NEEDS_MORE);
        }
        return warnings;
    }

    private static String cell(JsonNode value) {
        return value.isNull()
                ? Format.ABSENT
                : value.isNumber() ? value.decimalValue().stripTrailingZeros().toPlainString() : value.asString();
    }
}
