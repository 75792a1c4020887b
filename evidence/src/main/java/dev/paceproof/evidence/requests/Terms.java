package dev.paceproof.evidence.requests;

import java.util.Collection;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How every side of a trial is asked. Whatever costs time is asked of all of them or of none.
 *
 * @param fields those that are sent, where a request has a use for them and the workload does not set them itself
 * @param tokenIds whether the load asks for them
 * @param runningUsage whether streams ask for a count on every chunk
 * @param neutralPenalties whether every side acts on all three penalties, so that those which the workload leaves out are known to be off
 * @param neutralFilters the same for {@code top_k}, {@code top_p} and {@code min_p}
 */
public record Terms(
        Thinking thinking,
        SortedSet<OptionalField> fields,
        boolean tokenIds,
        boolean runningUsage,
        boolean reusesConnections,
        boolean neutralPenalties,
        boolean neutralFilters) {

    /** What these sides have in common. A field that one acts on goes to all, so that their requests are the same. */
    public static Terms common(Thinking thinking, Collection<Habits> sides) {
        SortedSet<OptionalField> fields = new TreeSet<>();
        sides.forEach(side -> fields.addAll(side.honoured()));
        sides.forEach(side -> fields.retainAll(side.accepted()));
        Predicate<Set<OptionalField>> allActOn = any -> sides.stream().allMatch(side -> side.actsOnAny(any, fields));
        // These change how much work a request is, so a side that ignores them must not be spared alone.
        Stream.of(Set.of(OptionalField.IGNORE_EOS), OptionalField.CACHE_SWITCHES)
                .filter(allActOn.negate())
                .forEach(fields::removeAll);
        return new Terms(
                thinking,
                fields,
                // Each engine has its own way to ask for ids, at its own cost.
                sides.stream().allMatch(Habits::tokenIds)
                        && sides.stream().map(Habits::dialect).distinct().count() == 1,
                fields.contains(OptionalField.STREAM_OPTIONS) && sides.stream().allMatch(Habits::runningUsage),
                sides.stream().allMatch(Habits::keepsConnections),
                Stream.of(
                                Set.of(OptionalField.PRESENCE_PENALTY),
                                Set.of(OptionalField.FREQUENCY_PENALTY),
                                Set.of(OptionalField.REPETITION_PENALTY, OptionalField.REPEAT_PENALTY))
                        .allMatch(allActOn),
                Stream.of(Set.of(OptionalField.TOP_K), Set.of(OptionalField.TOP_P), Set.of(OptionalField.MIN_P))
                        .allMatch(allActOn));
    }

    /** With no neutral penalty or filter, as an ordinary client asks, so that a server's own defaults apply. */
    public Terms withServerDefaults() {
        SortedSet<OptionalField> rest = new TreeSet<>(fields);
        rest.removeIf(field -> field.neutral().isPresent());
        return new Terms(thinking, rest, tokenIds, runningUsage, reusesConnections, false, false);
    }

    public boolean sends(OptionalField field) {
        return fields.contains(field);
    }
}
