package dev.paceproof.judge.result;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.Verdict;
import org.jspecify.annotations.Nullable;

/** Puts an outcome into a few words. */
final class Brief {
    private Brief() {}

    static String of(String outcome, @Nullable Double speedup, boolean simulated) {
        return outcome + (speedup == null ? "" : ", " + Format.times(speedup)) + (simulated ? " (simulated)" : "");
    }

    /** The speed of a candidate that is wrong, or of a trial that cannot be trusted, does not count and is left out. */
    static String of(Verdict verdict, @Nullable Double speedup, boolean simulated) {
        return of(
                Json.word(verdict) + (verdict == Verdict.SCREENED ? " (a first look)" : ""),
                verdict == Verdict.INCORRECT || verdict == Verdict.INVALID ? null : speedup,
                simulated);
    }
}
