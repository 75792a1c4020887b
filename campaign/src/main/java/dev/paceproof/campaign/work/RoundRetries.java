package dev.paceproof.campaign.work;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * When each round that Paceproof's own failure left unfinished may resume. The pauses grow from 15 seconds to about an
 * hour, so that an operator has time to free a disk. The tries are limited, since an entry may be what brings the
 * failure about. They are counted in memory, because a full disk takes no write, and so a restart begins them anew.
 */
final class RoundRetries {
    static final int MAX_TRIES = 6;
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(15);

    private record Failures(int count, Instant resumeAt) {}

    private final Map<String, Failures> byRound = new ConcurrentHashMap<>();

    boolean due(String roundId, Instant now) {
        Failures failures = byRound.get(roundId);
        return failures == null || !now.isBefore(failures.resumeAt());
    }

    /** Counts a failure, and gives the pause before the next try. It is empty when the round has had its last. */
    Optional<Duration> afterFailure(String roundId, Instant now) {
        Failures earlier = byRound.get(roundId);
        int count = earlier == null ? 1 : earlier.count() + 1;
        if (count >= MAX_TRIES) {
            return Optional.empty();
        }
        Duration pause = FIRST_PAUSE.multipliedBy(1L << (2 * (count - 1)));
        byRound.put(roundId, new Failures(count, now.plus(pause)));
        return Optional.of(pause);
    }

    void forget(String roundId) {
        byRound.remove(roundId);
    }

    /** For a round that is not ready, which is no failure. */
    void postpone(String roundId, Instant now) {
        byRound.put(roundId, new Failures(0, now.plusSeconds(3)));
    }
}
