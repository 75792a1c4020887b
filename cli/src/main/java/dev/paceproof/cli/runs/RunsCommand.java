package dev.paceproof.cli.runs;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.cli.options.Context;
import dev.paceproof.core.evidence.DamagedEvidenceException;
import dev.paceproof.core.evidence.RunFolder;
import dev.paceproof.core.evidence.RunHeader;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.input.Value;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.text.Format;
import dev.paceproof.report.page.Part;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "runs",
        description = "Lists past runs, newest first.",
        footer = "%nExample:%n  paceproof runs --limit 5")
public final class RunsCommand implements Callable<Integer> {
    private record Listing(int format, String kind, String runDir, List<Run> runs) {}

    private record Run(
            @Nullable String id,
            @Nullable String kind,
            @Nullable String name,
            @Nullable Instant createdAt,
            boolean finished,
            @Nullable String verdict,
            String outcome,
            String runDir) {}

    private final Context context;
    private final RunKinds kinds;

    @Option(names = "--limit", paramLabel = "N", description = "List only the newest N.")
    private @Nullable String limit;

    @Option(names = "--json", description = "Print the list as JSON.")
    private boolean json;

    public RunsCommand(Context context, RunKinds kinds) {
        this.context = context;
        this.kinds = kinds;
    }

    @Override
    public Integer call() {
        int most = limit == null
                ? Integer.MAX_VALUE
                : Value.ofFlag("--limit", limit).integer(1, 1_000_000);
        List<Run> runs =
                context.runs().all().stream().limit(most).map(this::describe).toList();
        if (json) {
            context.out()
                    .print(Json.pretty(new Listing(
                            RunHeader.FORMAT, "runs", context.home().runs().toString(), runs)));
        } else if (runs.isEmpty()) {
            context.out().println("No runs yet. Try `paceproof demo`.");
        } else {
            List<List<String>> rows = runs.stream()
                    .map(run -> Stream.of(run.id(), run.kind(), run.name(), run.outcome(), run.runDir())
                            .map(cell -> requireNonNullElse(cell, Format.ABSENT))
                            .toList())
                    .toList();
            context.out()
                    .print(context.terminal()
                            .render(List.of(
                                    new Part.Table(List.of("id", "kind", "name", "outcome", "folder"), rows, false))));
        }
        return 0;
    }

    private Run describe(RunFolder folder) {
        String path = folder.root().toString();
        try {
            RunHeader header = folder.header();
            boolean finished = folder.finished();
            JsonNode result = finished ? folder.read(RunFolder.RESULT, JsonNode.class) : Json.MAPPER.createObjectNode();
            return new Run(
                    header.id(),
                    header.kind(),
                    header.name(),
                    header.createdAt(),
                    finished,
                    result.path("verdict").stringValue(null),
                    finished ? kinds.of(folder).outcome(result) : "unfinished",
                    path);
        } catch (DamagedEvidenceException | InputException e) {
            // One bad folder must not hide the others.
            return new Run(null, null, null, null, false, null, "unreadable", path);
        }
    }
}
