package dev.paceproof.load.workload;

import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.load.dataset.Dataset;
import dev.paceproof.load.dataset.Rows;
import dev.paceproof.load.dataset.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one phase.
 *
 * @param order null for the file's own
 * @param tierOfRow by number, where the rows were drawn from pools; a row may then come more than once
 */
record RowDraw(
        Dataset dataset,
        int @Nullable [] order,
        Map<Integer, String> tierOfRow,
        @Nullable TierPools tiers) {
    Rows open() {
        return order == null ? dataset.inOrder() : dataset.at(order);
    }

    int numberAt(int position) {
        return order == null ? position : order[position];
    }

    /** Nothing for a row that belongs to no tier. */
    Optional<String> tier(int number, Row row, List<Conversation.Turn> turns, Prompts prompts) {
        if (tiers == null) {
            return Optional.of(
                    row.category().isEmpty() || prompts.facts().tiers().isEmpty() ? Prompts.ONE_TIER : row.category());
        }
        return Optional.ofNullable(tierOfRow.get(number))
                .or(() -> tiers.tierOf(row, TierPools.longest(turns).prompt(), prompts));
    }

    /** What was guessed of the dataset as a whole. */
    List<String> notes() {
        List<String> notes = new ArrayList<>(dataset.notes());
        if (tiers != null) {
            notes.addAll(tiers.notes());
        }
        return notes;
    }
}
