package dev.paceproof.load.dataset;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Prompts.DatasetFormat;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file of prompts or a trace. Rows are read when they are asked for, so memory does not grow with the file. */
public final class Dataset {
    /** Rows this far into the file are checked before anything starts; a bad one beyond stops the run that meets it. */
    private static final long CHECKED_BYTES = 4 << 20;

    private static final int CHECKED_ROWS = 5000;
    private static final int ROWS_THAT_TELL_A_TRACE = 16;

    private final Source source;
    private final Row first;
    private @Nullable RowIndex index;

    private Dataset(Source source, Row first) {
        this.source = source;
        this.first = first;
    }

    /**
     * Finds the layout and checks the first rows.
     *
     * @param format null detects it
     * @param timed whether every row must have a time, in order
     * @throws InputException for a file that cannot be used
     */
    public static Dataset open(Path file, @Nullable DatasetFormat format, boolean timed) {
        Source source = Source.open(file, new RowFields(format, timed));
        try (RowReader reader = new RowReader(source)) {
            Row first = reader.next();
            if (first == null) {
                throw new InputException("The dataset %s holds no prompts. Add a row.".formatted(file));
            }
            if (timed && !first.hasTime()) {
                throw new InputException(
                        "%s is plain text and has no times to replay. Use a trace, or a rate.".formatted(file));
            }
            Row row = first;
            for (int rows = 1; row != null && rows < CHECKED_ROWS && reader.offset() < CHECKED_BYTES; rows++) {
                row = reader.next();
            }
            return new Dataset(source, first);
        }
    }

    /** Whether its first rows give lengths and times. A faulty time counts, so that a replay reports it. */
    public static boolean isTimedTrace(Path file, @Nullable DatasetFormat format) {
        try (Rows rows = new RowReader(Source.open(file, new RowFields(format, false)))) {
            return Stream.generate(rows::next)
                    .limit(ROWS_THAT_TELL_A_TRACE)
                    .anyMatch(row -> row != null && !row.hasText() && row.hasTime());
        }
    }

    public Row firstRow() {
        return first;
    }

    /** Every row once, as the file has them. */
    public Rows inOrder() {
        return new RowReader(source);
    }

    /** How many rows sampling draws from. The first call scans the file. */
    public int size() {
        return index().size();
    }

    private synchronized RowIndex index() {
        if (index == null) {
            index = new RowIndex(source);
        }
        return index;
    }

    /**
     * Every row once, in an order drawn from the seed.
     *
     * @param start the place in that order to begin at; the rows before it come last
     */
    public Rows shuffled(long seed, int start) {
        RowIndex rows = index();
        int[] order = new int[rows.size()];
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < order.length; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        RowReader reader = new RowReader(source);
        return new Rows() {
            private int taken;

            @Override
            public @Nullable Row next() {
                Row row = null;
                while (row == null && taken < order.length) {
                    row = rows.read(order[Math.floorMod(start + taken++, order.length)], reader);
                }
                return row;
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }
}
