package dev.paceproof.evidence.requests;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One stretch of load on one server.
 *
 * @param durationUs from the phase's start to the end of its last request
 * @param serverCounters how far each of the server's Prometheus counters, sums and counts moved, summed over labels;
 *     empty where it publishes none
 * @param asked the requests that had other options than the workload's
 * @param sent what Paceproof put in each request besides the prompt and the user's own fields; empty under judge 1
 * @param slicesUs where the sides took turns, how long each of this side's slices took; they add up to the duration, since
 *     the phase's clock stands still between them
 * @param notes what was dropped, guessed or passed over among the dataset's rows
 */
public record PhaseRecord(
        long durationUs,
        ClientHealth client,
        SortedMap<String, Double> serverCounters,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Asked> asked,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        SortedMap<String, String> sent,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Long> slicesUs,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> notes) {
    /** What {@link #sent} says of a salt or a connection that no two requests share. */
    public static final String EACH_REQUEST = "one for each request";

    public PhaseRecord(long durationUs, ClientHealth client, SortedMap<String, Double> serverCounters) {
        this(durationUs, client, serverCounters, List.of(), new TreeMap<>(), List.of(), List.of());
    }

    public PhaseRecord with(List<Asked> ranges) {
        return new PhaseRecord(durationUs, client, serverCounters, ranges, sent, slicesUs, notes);
    }

    /** This stretch and the next as one. The client's health is that of a stretch which strained it, if one did. */
    public PhaseRecord then(PhaseRecord next) {
        PhaseRecord strained = client.saturated() ? this : next;
        return new PhaseRecord(
                durationUs + next.durationUs,
                strained.client,
                strained.serverCounters,
                Stream.concat(asked.stream(), next.asked.stream()).toList(),
                sent,
                slicesUs,
                notes);
    }

    /** Each note of these phases once, with the counts of the first that has it. */
    public static List<String> distinctNotes(Stream<PhaseRecord> phases) {
        Set<String> seen = new HashSet<>();
        return phases.flatMap(phase -> phase.notes.stream())
                .filter(note -> seen.add(note.replaceAll("\\d[\\d,]*( rows?)?", "")))
                .toList();
    }
}
