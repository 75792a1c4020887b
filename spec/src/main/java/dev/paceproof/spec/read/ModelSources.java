package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.HubModel;
import java.util.List;

/** Pins a model that is named by its hub id, for a reader, which itself asks no hub. */
public interface ModelSources {
    /** Nothing is downloaded but the list of files. With no globs, the usual files are chosen. */
    HubModel pin(String repository, String revision, List<String> globs);
}
