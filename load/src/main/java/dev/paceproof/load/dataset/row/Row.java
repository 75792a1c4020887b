package dev.paceproof.load.dataset.row;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one row of a dataset asks: one request, or the requests of a session.
 *
 * @param turns empty for a row that is passed over
 * @param session what it shares with the other rows of its conversation
 * @param category its value in the column that tiers go by; empty where it has none
 */
public record Row(Shape shape, List<Turn> turns, @Nullable String session, String category, Remarks remarks) {
    /** The public format that a row has. */
    public enum Shape {
        PROMPT("prompts"),
        MESSAGES("chat messages"),
        RESPONSES("Responses requests"),
        SHAREGPT("ShareGPT conversations"),
        TURNS("lists of turns"),
        SPANS("OpenTelemetry GenAI spans"),
        LENGTHS("lengths"),
        MOONCAKE("a Mooncake trace"),
        BURSTGPT("a BurstGPT trace"),
        BAILIAN("a Bailian trace");

        private final String words;

        Shape(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    public boolean passedOver() {
        return turns.isEmpty();
    }

    public boolean hasText() {
        return turns.getFirst().input() instanceof Turn.Text;
    }

    public Turn.@Nullable Time time() {
        return turns.getFirst().time();
    }

    public Row with(List<Turn> others) {
        return new Row(shape, others, session, category, remarks);
    }
}
