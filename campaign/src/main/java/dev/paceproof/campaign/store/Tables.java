package dev.paceproof.campaign.store;

import java.time.Instant;
import org.jdbi.v3.core.Handle;

/** The database's tables, on one connection and with one timestamp. */
public record Tables(Campaigns campaigns, Submissions submissions, Rounds rounds) {
    static Tables on(Handle handle, Instant now) {
        return new Tables(new Campaigns(handle, now), new Submissions(handle, now), new Rounds(handle, now));
    }
}
