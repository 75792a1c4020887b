package dev.paceproof.evidence.spec;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import org.jspecify.annotations.Nullable;

/** A limit that a qualification can declare. The lower-case name is its key in results. */
public enum Target {
    SPEEDUP(Unit.TIMES, true),
    OUTPUT_TOKENS_PER_S(Unit.PER_S, true),
    TTFT(Unit.MS, false),
    CHAT_LATENCY(Unit.MS, false),
    STARTUP(Unit.MS, false),
    COLD_STARTUP(Unit.MS, false),
    UNLOAD(Unit.MS, false),
    MEMORY(Unit.BYTES, false),
    GPU_MEMORY(Unit.BYTES, false),
    QUALITY(Unit.SHARE, true),
    EXACT_MATCHES(Unit.SHARE, true),
    STARTUP_REGRESSION(Unit.SHARE, false),
    MEMORY_REGRESSION(Unit.SHARE, false),
    GPU_MEMORY_REGRESSION(Unit.SHARE, false),
    TTFT_REGRESSION(Unit.SHARE, false);

    public enum Unit {
        TIMES,
        PER_S,
        MS,
        BYTES,
        SHARE;

        public String amount(@Nullable Double value) {
            if (value == null) {
                return Format.ABSENT;
            }
            return switch (this) {
                case TIMES -> Format.times(value);
                case PER_S -> Format.number(value);
                case MS -> value < 1000 ? Format.number(value) + " ms" : Format.number(value / 1000) + " s";
                case BYTES -> Format.bytes(Math.round(value));
                case SHARE -> Format.percent(value);
            };
        }
    }

    private final Unit unit;
    private final boolean floor;

    Target(Unit unit, boolean floor) {
        this.unit = unit;
        this.floor = floor;
    }

    public Unit unit() {
        return unit;
    }

    /** Whether the limit is the least that passes, and not the most. */
    public boolean floor() {
        return floor;
    }

    /** Whether it limits how much worse the candidate is than the best reference. */
    public boolean regression() {
        return name().endsWith("_REGRESSION");
    }

    /** Its key under {@code targets}, or under {@code targets.regression}. */
    public String key() {
        return Json.word(this).replace("_regression", "");
    }
}
