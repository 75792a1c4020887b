package dev.paceproof.load.dataset;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.spec.DatasetFacts;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.dataset.row.Part;
import dev.paceproof.load.dataset.row.Row;
import dev.paceproof.load.dataset.row.RowReader;
import dev.paceproof.load.dataset.row.Sessions;
import dev.paceproof.load.dataset.row.Turn;
import dev.paceproof.load.dataset.table.BadRow;
import dev.paceproof.load.dataset.table.Entries;
import dev.paceproof.load.dataset.table.Entry;
import dev.paceproof.load.dataset.table.RowOrder;
import dev.paceproof.load.dataset.table.Table;
import dev.paceproof.load.dataset.table.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dataset as a workload reads it: rows, or the sessions that its rows make, by number or in order. */
public final class Dataset {
    /** Rows this far into the file are checked before anything starts; a bad one beyond stops the run that meets it. */
    private static final long CHECKED_BYTES = 4 << 20;

    private static final int CHECKED_ROWS = 5000;

    /** A few long rows say little, so more than {@link #CHECKED_BYTES} is read to see this many. */
    private static final int FEWEST_CHECKED_ROWS = 32;

    /** One run opens its dataset several times, and unpacking or scanning it can take a minute. */
    private static final AtomicReference<@Nullable Opened> LATEST = new AtomicReference<>();

    private record Opened(List<?> key, Table table) {}

    private final Prompts prompts;
    private final Table table;
    private final boolean timed;
    private final Survey survey;
    private int @Nullable [][] sessions;

    private Dataset(Prompts prompts, boolean timed) {
        this.prompts = prompts;
        this.timed = timed;
        table = table(prompts);
        survey = new Survey(prompts);
        // The survey finds the unit and the sessions, so it takes the rows as they stand.
        Prompts raw = prompts.reading() == null
                ? prompts
                : prompts.with(new Prompts.Reading(prompts.options(), DatasetFacts.ASSUMED));
        try (Entries entries = table.inOrder()) {
            long bytes = 0;
            for (int rows = 0;
                    (rows < CHECKED_ROWS && (bytes < CHECKED_BYTES || rows < FEWEST_CHECKED_ROWS)) || survey.isEmpty();
                    rows++) {
                Entry entry = entries.next();
                if (entry == null) {
                    break;
                }
                survey.add(RowReader.read(entry, raw, false));
                bytes += entry.sizeBytes();
            }
        }
        if (survey.isEmpty()) {
            throw new InputException(
                    prompts.options().where().isEmpty()
                            ? "The dataset %s holds no prompts. Add a row.".formatted(prompts.dataset())
                            : "No row of %s has the values that --where asks for. Check their spelling."
                                    .formatted(prompts.dataset()));
        }
    }

    /**
     * Checks the first rows.
     *
     * @param timed whether every row must have a time, in order
     * @throws InputException for a dataset that cannot be used
     */
    public static Dataset open(Prompts prompts, boolean timed) {
        Dataset dataset = new Dataset(prompts, timed);
        if (timed) {
            if (dataset.table.kind().equals("plain text")) {
                throw new InputException("%s is plain text and has no times to replay. Use a trace, or a rate."
                        .formatted(prompts.dataset()));
            }
            try (Rows rows = dataset.inOrder()) {
                int checked = 0;
                while (checked < dataset.survey.rows() && rows.next() != null) {
                    checked++;
                }
            }
        }
        return dataset;
    }

    /** Looks at a dataset whose options are known. */
    public static DatasetFacts inspect(Prompts prompts) {
        Dataset unseen = new Dataset(prompts, false);
        DatasetFacts facts = unseen.survey.facts();
        DatasetOptions.Tiering tiering = prompts.options().tiering();
        Integer wanted = prompts.options().rows();
        if (tiering == null && wanted == null) {
            return facts;
        }
        Dataset seen = new Dataset(prompts.with(new Prompts.Reading(prompts.options(), facts)), false);
        List<String> tiers = tiering == null
                ? facts.tiers()
                : tiering.names().isEmpty() ? seen.categories(tiering.by()) : tiering.names();
        Integer rowsPerTier = tiering == null ? null : tiering.rowsPerTier();
        return facts.with(
                rowsPerTier != null ? rowsPerTier * tiers.size() : wanted == null ? 0 : seen.usableRows(wanted), tiers);
    }

    private int usableRows(int most) {
        try (Rows rows = inOrder()) {
            return (int) usable(rows).limit(most).count();
        }
    }

    private List<String> categories(String column) {
        List<String> names;
        try (Rows rows = inOrder()) {
            names = usable(rows)
                    .map(Row::category)
                    .filter(name -> !name.isEmpty())
                    .distinct()
                    .limit(Survey.MOST_TIERS + 1)
                    .sorted()
                    .toList();
        }
        if (names.isEmpty() || names.size() > Survey.MOST_TIERS) {
            throw new InputException(
                    names.isEmpty()
                            ? "No row of %s has a value under %s. Give --tier-by a column's name, or length."
                                    .formatted(prompts.dataset(), Format.quoted(column))
                            : "The column %s of %s has more than %d values. Name those to use with --tiers."
                                    .formatted(Format.quoted(column), prompts.dataset(), Survey.MOST_TIERS));
        }
        return names;
    }

    private static Stream<Row> usable(Rows rows) {
        return Stream.generate(() -> Optional.ofNullable(rows.next()))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .filter(row -> !row.passedOver());
    }

    private static Table table(Prompts prompts) {
        Path path = Path.of(requireNonNull(prompts.dataset()));
        DatasetOptions options = prompts.options();
        List<?> key = Arrays.asList(
                stamps(path), prompts.datasetFormat(), options.columns(), options.split(), options.subset());
        Opened latest = LATEST.get();
        if (latest == null || !latest.key.equals(key)) {
            latest = new Opened(
                    key,
                    Tables.open(path, prompts.datasetFormat(), options, column -> Part.namesPrompts(column, options)));
            LATEST.set(latest);
        }
        return latest.table;
    }

    /** They change when a file does. Where they cannot be read they equal no others, and opening the file says why. */
    private static Object stamps(Path dataset) {
        try {
            List<Object> stamps = new ArrayList<>(List.of(dataset));
            for (Path file : DatasetFiles.list(dataset)) {
                stamps.addAll(List.of(file, Files.size(file), Files.getLastModifiedTime(file)));
            }
            return stamps;
        } catch (IOException _) {
            return new Object();
        }
    }

    public Survey survey() {
        return survey;
    }

    /** Such as "CSV, a BurstGPT trace". */
    public String format() {
        return table.kind() + ", " + survey.shape().words();
    }

    /** What was guessed of the dataset as a whole. */
    public List<String> notes() {
        return Stream.concat(table.notes().stream(), survey.notes(timed).stream())
                .toList();
    }

    /** How many rows sampling draws from. The first call may scan the file. */
    public int size() {
        return prompts.facts().groupedSessions() ? sessions().length : Math.min(table.count(), Table.MAX_SAMPLED_ROWS);
    }

    /** The numbers of its rows, in an order drawn from the seed. */
    public int[] shuffled(long seed) {
        return RowOrder.of(
                prompts.facts().groupedSessions() ? List.of(new Table.Stretch(0, size(), false)) : table.stretches(),
                seed);
    }

    /** Every row once, as the file has them. */
    public Rows inOrder() {
        return prompts.facts().groupedSessions()
                ? at(IntStream.range(0, size()).toArray())
                : new Cursor(table.inOrder(), _ -> 1);
    }

    /** A row for each of these numbers. */
    public Rows at(int[] numbers) {
        if (!prompts.facts().groupedSessions()) {
            return new Cursor(table.at(numbers), _ -> 1);
        }
        int[][] all = sessions();
        return new Cursor(
                table.at(Arrays.stream(numbers)
                        .flatMap(number -> Arrays.stream(all[number]))
                        .toArray()),
                taken -> taken < numbers.length ? all[numbers[taken]].length : 1);
    }

    /** The numbers of each session's rows, which may lie anywhere in the file. */
    private synchronized int[][] sessions() {
        if (sessions == null) {
            if (table.thinned() || table.count() > Table.MAX_SAMPLED_ROWS) {
                throw new InputException(
                        "%s has more than the 1,048,576 rows that can be put into sessions. Split it, or add --no-sessions."
                                .formatted(prompts.dataset()));
            }
            Map<Object, IntStream.Builder> byId = new LinkedHashMap<>();
            try (Entries entries = table.inOrder()) {
                int number = 0;
                for (Entry entry = entries.next(); entry != null; entry = entries.next(), number++) {
                    String id = RowReader.read(entry, prompts, false).session();
                    byId.computeIfAbsent(id != null ? id : number, _ -> IntStream.builder())
                            .add(number);
                }
            }
            sessions =
                    byId.values().stream().map(rows -> rows.build().toArray()).toArray(int[][]::new);
        }
        return sessions;
    }

    /** Reads each row from as many entries as it has, and holds a replay's times to their order. */
    private final class Cursor implements Rows {
        private final Entries entries;
        private final IntUnaryOperator entriesOfRow;
        private int taken;
        private double latestMs = Double.NEGATIVE_INFINITY;

        Cursor(Entries entries, IntUnaryOperator entriesOfRow) {
            this.entries = entries;
            this.entriesOfRow = entriesOfRow;
        }

        @Override
        public @Nullable Row next() {
            Entry first = entries.next();
            if (first == null) {
                return null;
            }
            Row row = RowReader.read(first, prompts, timed);
            int count = entriesOfRow.applyAsInt(taken++);
            if (count > 1) {
                List<Row> rows = new ArrayList<>(List.of(row));
                while (rows.size() < count) {
                    rows.add(RowReader.read(requireNonNull(entries.next()), prompts, timed));
                }
                row = Sessions.merge(rows);
            }
            if (timed && !row.passedOver()) {
                Turn.Time time = row.time();
                if (time == null) {
                    throw first.error(new BadRow(
                            "the row has no \"timestamp\" to replay. Add one in milliseconds, or use a rate."));
                }
                if (time.startMs() < latestMs) {
                    throw first.error(
                            new BadRow("the timestamp is earlier than the one before it. Sort the rows by time."));
                }
                latestMs = time.startMs();
            }
            return row;
        }

        @Override
        public void close() {
            entries.close();
        }
    }
}
