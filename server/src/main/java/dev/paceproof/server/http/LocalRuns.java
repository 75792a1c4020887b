package dev.paceproof.server.http;

import dev.paceproof.campaign.store.Slice;
import dev.paceproof.report.page.Page;
import java.time.Instant;
import java.util.Optional;

/** The runs that were made on this machine outside any campaign. */
public interface LocalRuns {
    record Run(String id, String kind, String name, Instant createdAt, String outcome) {}

    /** Newest first. */
    Slice<Run> list(Slice.Request page);

    Optional<Page> report(String id);
}
