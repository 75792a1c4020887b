package dev.paceproof.evidence.trial;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.identity.Fingerprint;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a trial is bound to. A run is resumed only while all of it stands.
 *
 * @param files hashes of the spec's own files by path: the spec file and the dataset
 * @param commits of the sides that were built from source
 * @param added the sides that a search has added, by label. They are read from files of their own
 */
public record TrialIdentity(
        SortedMap<String, Fingerprint> sides,
        @Nullable String specFile,
        SortedMap<String, String> files,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        SortedMap<String, Revision> commits,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, AddedSide> added) {
    public TrialIdentity(
            SortedMap<String, Fingerprint> sides, @Nullable String specFile, SortedMap<String, String> files) {
        this(sides, specFile, files, new TreeMap<>(), Map.of());
    }

    public TrialIdentity with(SortedMap<String, Revision> revisions) {
        return new TrialIdentity(sides, specFile, files, revisions, added);
    }

    TrialIdentity with(AddedSide side) {
        String label = side.side().name();
        SortedMap<String, Fingerprint> fingerprints = new TreeMap<>(sides);
        SortedMap<String, Revision> revisions = new TreeMap<>(commits);
        Map<String, AddedSide> all = new LinkedHashMap<>(added);
        Optional.ofNullable(side.fingerprint()).ifPresent(fingerprint -> fingerprints.put(label, fingerprint));
        Optional.ofNullable(side.commit()).ifPresent(commit -> revisions.put(label, commit));
        all.put(label, side);
        return new TrialIdentity(fingerprints, specFile, files, revisions, all);
    }
}
