package dev.paceproof.fleet.worker;

import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.trial.loop.Progress;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for a service that is away, so that hours of work are not lost to a minute's outage. */
record Retry(Duration pause) {
    private static final Logger LOG = LoggerFactory.getLogger(Retry.class);

    interface Call<T> {
        T make() throws IOException;
    }

    <T> T until(Progress progress, Call<T> call) throws IOException, InterruptedException {
        for (boolean told = false; ; told = true) {
            try {
                return call.make();
            } catch (Unavailable e) {
                if (e.lasting()) {
                    throw new IOException(
                            e.getMessage()
                                    + ". Restart this worker with new keys, or set PACEPROOF_S3_CREDENTIALS to a command that renews them.",
                            e);
                }
                if (!told) {
                    LOG.warn("A service is away.", e);
                    progress.note(e.getMessage() + " (it will be tried again)");
                }
                Thread.sleep(pause);
            }
        }
    }
}
