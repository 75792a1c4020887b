package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.stream.Stream;

/**
 * What shows that a side's change took effect. Each text is looked for as it is written.
 *
 * @param metrics Prometheus counters that must rise during the timed load
 * @param collect texts in the output of {@code collectCommand}
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Expectations(
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> log,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> metrics,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> collect,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> collectCommand) {
    public static final Expectations NONE = new Expectations(List.of(), List.of(), List.of(), List.of());

    public int count() {
        return log.size() + metrics.size() + collect.size();
    }

    public Expectations and(Expectations more) {
        return new Expectations(
                both(log, more.log),
                both(metrics, more.metrics),
                both(collect, more.collect),
                more.collectCommand.isEmpty() ? collectCommand : more.collectCommand);
    }

    public Expectations withCommand(List<String> command) {
        return new Expectations(log, metrics, collect, command);
    }

    private static List<String> both(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
