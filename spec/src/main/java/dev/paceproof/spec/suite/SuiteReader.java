package dev.paceproof.spec.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.input.Fields;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a built-in suite by its name, or a user's from its file. */
public final class SuiteReader {
    public static final String CANARIES = "canaries";
    static final List<String> BUILT_IN = List.of(CANARIES, "protocol", "quality");
    static final List<String> KEYS = List.of("name", "kind", "extends", "skip", "tasks", "$schema");
    private static final int MOST_CANARIES = 50;
    private static final int MOST_CHARS = 8 << 20;
    private static final int MOST_EXTENSIONS = 8;

    private final long seed;
    private final int reasoningTokens;
    private final Map<String, String> builtIn;

    /** The reasoning tokens are added to each task's length limit, unless that limit is what it checks. */
    public SuiteReader(long seed, int reasoningTokens) {
        this(seed, reasoningTokens, builtIn());
    }

    /** With other built-in suites than this release's, each as its text under its name. */
    public SuiteReader(long seed, int reasoningTokens, Map<String, String> builtIn) {
        this.builtIn = builtIn;
        this.seed = seed;
        this.reasoningTokens = reasoningTokens;
    }

    public Suite read(Value nameOrFile) {
        return read(nameOrFile, 0);
    }

    private Suite read(Value nameOrFile, int depth) {
        String word = nameOrFile.text().strip().toLowerCase(Locale.ROOT);
        if (builtIn.containsKey(word)) {
            return read(Settings.ofText(builtIn.get(word), word + ".yaml", nameOrFile.folder()), word, word, depth);
        }
        Path file = nameOrFile.path();
        if (word.isEmpty() || !Files.exists(file)) {
            throw nameOrFile.error("names " + Format.quoted(nameOrFile.text()) + ", which is no built-in suite ("
                    + String.join(", ", BUILT_IN) + ") and no file. Check the name or the path.");
        }
        if (depth > MOST_EXTENSIONS) {
            throw nameOrFile.error(
                    "leads through more than " + MOST_EXTENSIONS + " files. Check that no suite extends itself.");
        }
        String stem =
                String.valueOf(file.getFileName()).replaceAll("\\.\\w+$", "").replaceAll("[^\\p{L}\\p{N}_.-]", "_");
        return read(
                Settings.of(file, "Write its tasks under the key tasks."),
                file.toString(),
                stem.isEmpty() ? "suite" : stem,
                depth);
    }

    /** The text of each of this release's built-in suites, by name. */
    public static SortedMap<String, String> builtIn() {
        SortedMap<String, String> texts = new TreeMap<>();
        BUILT_IN.forEach(name -> texts.put(name, builtIn(name)));
        return texts;
    }

    private static String builtIn(String name) {
        try (InputStream in = requireNonNull(SuiteReader.class.getResourceAsStream("/suites/" + name + ".yaml"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Suite read(Settings settings, String origin, String usualName, int depth) {
        Fields root = settings.fields(KEYS);
        Optional<Suite> base = root.get("extends").map(value -> read(value, depth + 1));
        Suite.Kind kind = root.get("kind")
                .map(value -> kind(value, base))
                .or(() -> base.map(Suite::kind))
                .orElse(Suite.Kind.QUALITY);
        Map<String, Task> tasks = new LinkedHashMap<>();
        base.ifPresent(suite -> suite.tasks().forEach(task -> tasks.put(task.id(), task)));
        for (Value skipped : root.get("skip").map(Value::commaSeparated).orElse(List.of())) {
            if (!tasks.values()
                    .removeIf(task ->
                            madeFrom(task, skipped.text()) || task.category().equals(skipped.text()))) {
                throw skipped.error("names " + Format.quoted(skipped.text())
                        + ", which is no id or category of the suite that this one extends.");
            }
        }
        Set<String> own = new HashSet<>();
        long chars = 0;
        for (Value entry : root.get("tasks").map(Value::items).orElse(List.of())) {
            TaskReader reader = new TaskReader(entry, kind, reasoningTokens);
            tasks.values().removeIf(task -> madeFrom(task, reader.id()) && !own.contains(task.id()));
            for (Iterator<Task> made = reader.tasks(seed).iterator(); made.hasNext(); ) {
                Task task = made.next();
                if (!own.add(task.id())) {
                    throw entry.error("has the id " + task.id() + " twice. Rename one.");
                }
                tasks.put(task.id(), task);
                chars += task.toString().length();
                int most = kind == Suite.Kind.CANARIES ? MOST_CANARIES : TaskReader.MOST_TASKS;
                if (tasks.size() > most || chars > MOST_CHARS) {
                    throw entry.error("goes past the limit of " + most + " tasks or " + (MOST_CHARS >> 20)
                            + " MiB of text. Split the suite, or lower instances.");
                }
            }
        }
        if (tasks.isEmpty()) {
            throw new InputException(origin + " has no tasks. Write them under the key tasks.");
        }
        return new Suite(root.get("name").map(TaskReader::name).orElse(usualName), kind, List.copyOf(tasks.values()));
    }

    private static Suite.Kind kind(Value value, Optional<Suite> base) {
        Suite.Kind kind = value.choice(Suite.Kind.class);
        if (base.isPresent() && base.get().kind() != kind) {
            throw value.error("differs from that of the suite that this one extends. Remove it.");
        }
        return kind;
    }

    private static boolean madeFrom(Task task, String id) {
        return task.id().equals(id) || task.id().startsWith(id + ".");
    }
}
