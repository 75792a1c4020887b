package dev.paceproof.cli.runs;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.Part;
import dev.paceproof.spec.input.Value;
import dev.paceproof.trial.jobs.PastSide;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "runs",
        description = "Lists and searches past runs, newest first.",
        footer = "%nExamples:%n  paceproof runs --limit 5%n  paceproof runs --flag=--flash-attn --verdict incorrect")
public final class RunsCommand implements Callable<Integer> {
    private record Listing(int format, String kind, String runDir, List<RunSummary> runs) {}

    private final Context context;

    @Parameters(
            paramLabel = "TEXT",
            arity = "0..1",
            description = "Only runs whose id, name or outcome holds this text.")
    private String text = "";

    @Mixin
    private RunSearch search;

    @Option(names = "--limit", paramLabel = "N", description = "List only the newest N.")
    private @Nullable String limit;

    @Option(names = "--json", description = "Print the list as JSON.")
    private boolean json;

    public RunsCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        int most = limit == null
                ? Integer.MAX_VALUE
                : Value.ofFlag("--limit", limit).integer(1, 1_000_000);
        Predicate<@Nullable String> ofKind = search.kinds();
        BiPredicate<String, PastSide> matches = search.sides();
        List<RunSummary> runs = RunSummaries.of(context.runs()).stream()
                .map(run -> run.with(run.sides().stream()
                        .filter(side -> matches.test(requireNonNullElse(run.name(), ""), side))
                        .toList()))
                .filter(run -> ofKind.test(run.kind())
                        && !(search.isAboutSides() && run.sides().isEmpty()))
                .filter(run -> (run.id() + " " + run.name() + " " + run.outcome())
                        .toLowerCase(Locale.ROOT)
                        .contains(text.toLowerCase(Locale.ROOT)))
                .limit(most)
                .toList();
        if (json) {
            context.out()
                    .print(Json.pretty(new Listing(
                            RunHeader.FORMAT, "runs", context.home().runs().toString(), runs)));
        } else if (runs.isEmpty()) {
            context.out()
                    .println(context.runs().all().isEmpty() ? "No runs yet. Try `paceproof demo`." : "No run matches.");
        } else {
            context.out().print(context.terminal().render(List.of(search.isAboutSides() ? bySide(runs) : byRun(runs))));
        }
        return 0;
    }

    private static Part byRun(List<RunSummary> runs) {
        return new Part.Table(
                List.of("id", "kind", "name", "outcome", "folder"),
                runs.stream()
                        .map(run -> cells(run.id(), run.kind(), run.name(), run.outcome(), run.runDir()))
                        .toList(),
                false);
    }

    private static Part bySide(List<RunSummary> runs) {
        return new Part.Table(
                List.of("id", "kind", "name", "side", "verdict", "identity", "why"),
                runs.stream()
                        .flatMap(run -> run.sides().stream()
                                .map(side -> cells(
                                        run.id(),
                                        run.kind(),
                                        run.name(),
                                        side.label(),
                                        side.verdict(),
                                        "%.12s".formatted(side.identity()),
                                        Format.shortened(requireNonNullElse(side.reason(), ""), 80))))
                        .toList(),
                false);
    }

    private static List<String> cells(@Nullable String... cells) {
        return Stream.of(cells)
                .map(cell -> requireNonNullElse(cell, Format.ABSENT))
                .toList();
    }
}
