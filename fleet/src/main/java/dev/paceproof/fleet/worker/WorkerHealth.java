package dev.paceproof.fleet.worker;

import dev.paceproof.trial.loop.Progress;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Whether this host may take work. Only the thread that has the host's turn changes it. */
final class WorkerHealth {
    private static final Duration LONGEST_ASIDE = Duration.ofMinutes(5);

    /** Makes a control run, and gives the reason if the host failed it. */
    interface Check {
        Optional<String> failure(Progress progress) throws InterruptedException;
    }

    private final String name;
    private final Check control;
    private final Duration every;
    private final AsideMark mark;
    private final Retry retry;
    private final InstantSource clock;
    private volatile boolean aside;
    private volatile Instant checkedAt = Instant.MIN;

    /** A pass is good for the time given. */
    WorkerHealth(String name, Check control, Duration every, AsideMark mark, Retry retry, InstantSource clock) {
        this.name = name;
        this.control = control;
        this.every = every;
        this.mark = mark;
        this.retry = retry;
        this.clock = clock;
    }

    boolean aside() {
        return aside;
    }

    boolean checkDue() {
        return clock.instant().isAfter(checkedAt.plus(aside ? Collections.min(List.of(every, LONGEST_ASIDE)) : every));
    }

    /** Makes a control run, tells the fleet, and says whether the host passed. */
    boolean check(Progress progress) throws IOException, InterruptedException {
        Optional<String> failure = control.failure(new Progress() {
            @Override
            public void doing(String activity) {
                progress.doing("the host's control run, " + activity);
            }

            @Override
            public void note(String line) {
                doing(line);
            }
        });
        aside = failure.isPresent();
        checkedAt = clock.instant();
        retry.until(progress, () -> {
            failure.ifPresentOrElse(mark::set, mark::clear);
            return true;
        });
        progress.note(failure.map(why -> name + " failed its control run, and is set aside. " + why)
                .orElse(name + " passed its control run."));
        return !aside;
    }
}
