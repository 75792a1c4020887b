package dev.paceproof.cli.upkeep;

import dev.paceproof.cli.client.Results;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.Part;
import dev.paceproof.spec.input.Value;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "prune",
        description = {
            "Frees disk space in the state folder. With no choice made, it removes old caches and images, and no run.",
            "It keeps what an open campaign or an unfinished run needs, and waits for a trial that is running."
        },
        footer = "%nExamples:%n  paceproof prune --dry-run%n  paceproof prune --runs --older-than 90d")
public final class PruneCommand implements Callable<Integer> {
    private record Result(boolean dryRun, long bytes, List<Pruning.Item> items) {}

    private final Context context;

    @Option(names = "--caches", description = "Compile caches and build caches.")
    private boolean caches;

    @Option(names = "--images", description = "Images that were unpacked or built here.")
    private boolean images;

    @Option(names = "--runs", description = "Runs in the state folder, with their evidence. A ledger's attempts stay.")
    private boolean runs;

    @Option(
            names = "--older-than",
            paramLabel = "TIME",
            description = "Only what has not changed for this long. Default: 30d.")
    private String age = "30d";

    @Option(names = "--dry-run", description = "Say what would go, and remove nothing.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print each item as JSON.")
    private boolean json;

    public PruneCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Set<Pruning.Kind> kinds = Stream.of(Pruning.Kind.values())
                .filter(kind -> switch (kind) {
                    case CACHES -> caches || !(images || runs);
                    case IMAGES -> images || !(caches || runs);
                    case RUNS -> runs;
                })
                .collect(Collectors.toCollection(TreeSet::new));
        Pruning pruning = new Pruning(
                context.home(),
                context.clock()
                        .instant()
                        .minusMillis(Value.ofFlag("--older-than", age).spanMs()));
        List<Pruning.Item> items;
        try (MachineLock _ = dryRun ? null : MachineLock.acquire(context::say)) {
            items = pruning.find(kinds);
            if (!dryRun) {
                pruning.remove(items);
            }
        }
        new Results(context, json, "prune")
                .show(
                        new Result(dryRun, bytes(items), items),
                        List.of(new Part.Table(
                                List.of(dryRun ? "would be removed" : "removed", "items", "size"),
                                kinds.stream()
                                        .map(kind -> {
                                            List<Pruning.Item> own = items.stream()
                                                    .filter(item -> item.kind() == kind)
                                                    .toList();
                                            return List.of(
                                                    Json.word(kind),
                                                    Integer.toString(own.size()),
                                                    Format.bytes(bytes(own)));
                                        })
                                        .toList(),
                                true)));
        return 0;
    }

    private static long bytes(List<Pruning.Item> items) {
        return items.stream().mapToLong(Pruning.Item::bytes).sum();
    }
}
