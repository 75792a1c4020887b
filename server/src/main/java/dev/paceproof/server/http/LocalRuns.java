package dev.paceproof.server.http;

import dev.paceproof.api.views.RunView;
import dev.paceproof.api.views.Slice;
import dev.paceproof.report.page.Page;
import java.util.Optional;

/** The runs that were made on this machine outside any campaign. */
public interface LocalRuns {

    /** Newest first. */
    Slice<RunView> list(Slice.Request page);

    Optional<Page> report(String id);
}
