package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.identity.Fingerprint;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a trial is bound to. A run is resumed only while all of it stands.
 *
 * @param files hashes of the spec's own files by path: the spec file and the dataset
 */
public record TrialIdentity(
        SortedMap<String, Fingerprint> sides, @Nullable String specFile, SortedMap<String, String> files) {}
