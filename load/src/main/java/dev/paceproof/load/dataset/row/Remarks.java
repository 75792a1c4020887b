package dev.paceproof.load.dataset.row;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.text.Format;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What was dropped, guessed or passed over in one row. */
public final class Remarks {
    private final Set<String> sentences = new LinkedHashSet<>();
    private final Set<String> unsentKeys = new LinkedHashSet<>();

    /** Its {@code %s} stands for the number of rows, such as "3 rows". */
    public void add(String sentence) {
        sentences.add(sentence);
    }

    void unsent(String key) {
        unsentKeys.add(Format.shortened(key, 40));
    }

    void addAll(Remarks others) {
        sentences.addAll(others.sentences);
        unsentKeys.addAll(others.unsentKeys);
    }

    /** Counts the remarks of many rows, so that each is said once. Any thread may use it. */
    public static final class Tally {
        private static final int MOST_KEYS = 20;

        private final Map<String, Long> sentences = new LinkedHashMap<>();
        private final Map<String, Long> keys = new LinkedHashMap<>();
        private boolean moreKeys;

        public synchronized void add(Remarks row) {
            row.sentences.forEach(sentence -> sentences.merge(sentence, 1L, Long::sum));
            for (String key : row.unsentKeys) {
                if (keys.size() < MOST_KEYS || keys.containsKey(key)) {
                    keys.merge(key, 1L, Long::sum);
                } else {
                    moreKeys = true;
                }
            }
        }

        public synchronized List<String> sentences() {
            List<String> all = new ArrayList<>();
            sentences.forEach((sentence, rows) -> all.add(sentence.replace("%s", Format.counted(rows, "row"))));
            if (!keys.isEmpty()) {
                all.add(keys.entrySet().stream()
                        .map(key -> Format.quoted(key.getKey()) + " (" + Format.counted(key.getValue(), "row") + ")")
                        .collect(joining(
                                ", ",
                                "These keys of the dataset were not sent or used: ",
                                moreKeys ? ", and more." : ".")));
            }
            return all;
        }
    }
}
