package dev.paceproof.load.workload;

import dev.paceproof.evidence.seeds.Seeds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Questions that end some of a phase's stories, in place of as many tokens.
 *
 * @param count how many stories end in one
 */
record Riders(int count, List<Question> questions) {
    static final Riders NONE = new Riders(0, List.of());

    /** The tokens include the space before it. */
    record Question(String text, int tokens) {}

    /** By the story's number. The seed picks one story of each equal stretch, so a server cannot know which. */
    Map<Long, Question> places(@Nullable Integer stories, long seed) {
        Map<Long, Question> places = new HashMap<>();
        long stretch = stories == null ? 8 : Math.max(1, stories / Math.max(1, count));
        int first = questions.isEmpty() ? 0 : Math.floorMod(seed, questions.size());
        for (int i = 0; i < count; i++) {
            places.put(
                    i * stretch + Math.floorMod(Seeds.derive(seed, "place", i), stretch),
                    questions.get((first + i) % questions.size()));
        }
        return places;
    }
}
