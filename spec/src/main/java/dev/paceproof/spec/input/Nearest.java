package dev.paceproof.spec.input;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt word was meant to be. */
public final class Nearest {
    private Nearest() {}

    public static String among(Collection<String> known, String word) {
        String typed = word.toLowerCase(Locale.ROOT);
        LevenshteinDistance edits = LevenshteinDistance.getDefaultInstance();
        return known.stream()
                .min(Comparator.comparingDouble(
                        name -> edits.apply(name, typed) / (double) Math.max(name.length(), typed.length())))
                .orElseThrow();
    }
}
