package dev.paceproof.campaign.store;

import dev.paceproof.evidence.input.InputException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Copies every row of one database into an empty one, in one transaction. */
public final class TableCopy {
    /** Each comes after those that it refers to. */
    static final List<String> TABLES =
            List.of("campaigns", "listed_keys", "submissions", "events", "rounds", "seats", "leaders", "proofs");

    private static final int BATCH_ROWS = 1000;

    private TableCopy() {}

    /** Gives each table's number of rows. */
    public static SequencedMap<String, Long> copy(Database from, Database to) {
        return from.inTurn(source -> to.inTurn(target -> {
            requireEmpty(target);
            SequencedMap<String, Long> rows = new LinkedHashMap<>();
            for (String table : TABLES) {
                source.select("SELECT * FROM " + table)
                        .scanResultSet((results, _) -> insert(results.get(), table, target));
                rows.put(table, count(target, table));
                if (count(target, table) != count(source, table)) {
                    throw new IllegalStateException("Rows of " + table + " were lost on the way");
                }
            }
            return rows;
        }));
    }

    public static void requireEmpty(Database database) {
        database.onHandle(TableCopy::requireEmpty);
    }

    private static Handle requireEmpty(Handle target) {
        if (count(target, "campaigns") > 0) {
            throw new InputException(
                    "The database has campaigns already, and two installations are not merged. Name an empty one.");
        }
        return target;
    }

    private static long count(Handle handle, String table) {
        return handle.select("SELECT count(*) FROM " + table).mapTo(long.class).one();
    }

    private static boolean insert(ResultSet rows, String table, Handle target) throws SQLException {
        List<String> columns = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            columns.add(rows.getMetaData().getColumnName(i));
        }
        try (PreparedBatch batch = target.prepareBatch("INSERT INTO " + table + " (" + String.join(", ", columns)
                + ") VALUES (" + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")")) {
            while (rows.next()) {
                for (int i = 1; i <= columns.size(); i++) {
                    // SQLite keeps a truth as a number.
                    Object value = rows.getMetaData().getColumnTypeName(i).equals("BOOLEAN")
                            ? (Object) rows.getBoolean(i)
                            : rows.getObject(i);
                    batch.bind(i - 1, (position, statement, _) -> statement.setObject(position, value));
                }
                if (batch.add().size() == BATCH_ROWS) {
                    batch.execute();
                }
            }
            batch.execute();
        }
        return true;
    }
}
