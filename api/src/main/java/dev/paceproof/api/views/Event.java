package dev.paceproof.api.views;

import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** One step in a submission's history. Events count from 1, and are never changed. */
public record Event(int number, Stage stage, Instant at, JsonNode detail) {
    /** Its own sentence if it has one, and otherwise what its stage means. */
    public String sentence() {
        return detail.path("sentence").stringValueOpt().orElse(stage.meaning());
    }

    /** Whether it is a score with which the submission leads. */
    public boolean leads() {
        return detail.path("leader").asBoolean(false);
    }
}
