package dev.paceproof.evidence.run;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Host;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run.json} says of a run before anything is measured.
 *
 * @param judgeVersion the rules that turn this evidence into its result, now and in every later release
 * @param resultRevision which keys its result must have; 0 for a header that does not say
 */
public record RunHeader(
        int format,
        String kind,
        int judgeVersion,
        String id,
        String name,
        Instant createdAt,
        String paceproofVersion,
        long seed,
        Host host,
        int resultRevision) {

    public static final int FORMAT = 1;

    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** The header of a new run, whose id sorts by time. With no seed given, one is drawn. */
    public static RunHeader start(
            String kind,
            int judgeVersion,
            String name,
            @Nullable Long seed,
            Host host,
            String version,
            InstantSource clock) {
        Random random = new Random();
        Instant now = Instant.ofEpochMilli(clock.millis());
        String id = STAMP.format(now) + "-"
                + HexFormat.of().toHexDigits(random.nextInt()).substring(2);

        return new RunHeader(
                FORMAT,
                kind,
                judgeVersion,
                id,
                name,
                now,
                version,
                seed != null ? seed : drawSeed(),
                host,
                ResultKeys.REVISION);
    }

    /** It stays small, so that it survives programs that read JSON numbers as doubles. */
    public static long drawSeed() {
        return new Random().nextInt(1_000_000_000);
    }

    /** This release's. */
    public static String ownVersion() {
        return requireNonNullElse(RunHeader.class.getPackage().getImplementationVersion(), "unreleased");
    }
}
