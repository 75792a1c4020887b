package dev.paceproof.cli.options;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.workload.LoadSample;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Lays out what a workload would send, for every dry run. */
public final class WorkloadPreview {
    private static final int SHOWN_CHARS = 400;
    private static final int SHOWN_ITEMS = 6;

    private WorkloadPreview() {}

    /** Rows for a table of two columns. */
    public static List<List<String>> rows(LoadSample.Preview preview) {
        List<List<String>> rows = new ArrayList<>();
        Optional.ofNullable(preview.format()).ifPresent(format -> rows.add(List.of("format", format)));
        Optional.ofNullable(preview.timeUnit()).ifPresent(unit -> rows.add(List.of("time unit", unit.words())));
        Optional.ofNullable(preview.blockTokens())
                .ifPresent(tokens -> rows.add(List.of("blocks", Format.counted(tokens, "token") + " each")));
        Double lastArrivalMs = preview.lastArrivalMs();
        rows.add(List.of(
                "looked at",
                Format.counted(preview.requestsSeen(), "request")
                        + (preview.conversationsSeen() < preview.requestsSeen()
                                ? " in " + Format.counted(preview.conversationsSeen(), "session")
                                : "")
                        + (lastArrivalMs == null
                                ? ""
                                : ", arriving across " + Format.duration(Math.round(lastArrivalMs)))));
        rows.add(List.of(
                "lengths",
                "about " + range(preview.inputTokens()) + " tokens in; " + range(preview.outputTokens()) + " out"));
        if (preview.tiers().size() > 1) {
            rows.add(List.of(
                    "tiers",
                    preview.tiers().entrySet().stream()
                            .map(tier -> tier.getKey() + " (" + tier.getValue() + ")")
                            .collect(joining(", "))));
        }
        rows.add(List.of(
                "prefix cache",
                preview.prefixCache()
                        ? "on, and fresh for each load where the engine takes a salt"
                        : "off, where the engine allows"));
        return rows;
    }

    private static String range(LoadSample.Range range) {
        return range.min() == range.max()
                ? Format.count(range.min())
                : "%s to %s (mean %s)"
                        .formatted(Format.count(range.min()), Format.count(range.max()), Format.count(range.mean()));
    }

    /** What follows the table. */
    public static List<Part> parts(LoadSample.Preview preview) {
        return List.of(
                new Part.Command(
                        "first request", abridged(preview.firstRequest()).toString()),
                new Part.Notes("warning", Page.Tone.WARNING, preview.notes()));
    }

    /** Long texts and lists are cut, so that every field can be seen. The JSON result has them whole. */
    private static JsonNode abridged(JsonNode value) {
        if (value.isString()) {
            return Json.MAPPER.stringNode(Format.shortened(value.asString(), SHOWN_CHARS));
        }
        if (value.isArray()) {
            ArrayNode list = Json.MAPPER
                    .createArrayNode()
                    .addAll(value.valueStream()
                            .limit(SHOWN_ITEMS)
                            .map(WorkloadPreview::abridged)
                            .toList());
            return value.size() > SHOWN_ITEMS ? list.add("… " + (value.size() - SHOWN_ITEMS) + " more") : list;
        }
        if (value.isObject()) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            value.properties().forEach(member -> object.set(member.getKey(), abridged(member.getValue())));
            return object;
        }
        return value;
    }
}
