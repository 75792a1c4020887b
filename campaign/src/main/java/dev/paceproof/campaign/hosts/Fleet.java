package dev.paceproof.campaign.hosts;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** A server's workers. Any call may throw {@link Unavailable}. */
public interface Fleet {
    FleetStatus status();

    /** Queues a comparison, an ablation or a qualification, which the command line has packed. */
    FleetTask send(String hardware, boolean dryRun, Path parcel) throws IOException;

    FleetTask job(String id);

    /** A ZIP file of a job that is done: its evidence, whose result has been recomputed here, or a dry run's plan. */
    InputStream outcome(String id) throws IOException;

    FleetTask cancel(String id);
}
