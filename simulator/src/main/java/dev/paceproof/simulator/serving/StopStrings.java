package dev.paceproof.simulator.serving;

import java.util.List;

/** Cuts an answer before its first stop string, holding back text that may turn out to begin one. */
final class StopStrings {
    private final List<String> stops;
    private final StringBuilder held = new StringBuilder();

    private final int overrunTokens;
    private int tokensPastTheStop;

    /** Where {@code overrunTokens} is above 0, the stop string and so many more tokens get through. */
    StopStrings(List<String> stops, int overrunTokens) {
        this.overrunTokens = overrunTokens;
        this.stops = stops;
    }

    /** Returns whether the answer now holds a stop string. */
    boolean append(String piece) {
        held.append(piece);
        if (tokensPastTheStop > 0) {
            return tokensPastTheStop++ == overrunTokens;
        }
        int cut = Integer.MAX_VALUE;
        for (String stop : stops) {
            int at = held.indexOf(stop);
            cut = at < 0 ? cut : Math.min(cut, at);
        }
        if (cut == Integer.MAX_VALUE) {
            return false;
        }
        if (overrunTokens > 0) {
            tokensPastTheStop = 1;
            return false;
        }
        held.setLength(cut);
        return true;
    }

    /** Takes the text that is safe to send, which is all of it once the answer has ended. */
    String release(boolean ended) {
        int safe = ended || stops.isEmpty() ? held.length() : 0;
        while (safe < held.length() && !beginsAStop(held.substring(safe))) {
            safe++;
        }
        String text = held.substring(0, safe);
        held.delete(0, safe);
        return text;
    }

    private boolean beginsAStop(String tail) {
        for (String stop : stops) {
            if (stop.startsWith(tail)) {
                return true;
            }
        }
        return false;
    }
}
