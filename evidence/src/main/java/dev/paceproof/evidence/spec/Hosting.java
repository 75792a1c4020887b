package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a side is hosted, beyond its one command. Commands and URLs still hold their placeholders.
 *
 * @param gpus for a plain command: {@code all}, or devices with commas. An image and a built side keep their own
 * @param commands more processes by name, which start and end with the side's command
 * @param host where the engine listens, when it runs on another machine
 * @param ready URLs that must answer before the engine is asked for anything
 * @param metrics Prometheus pages whose counters are summed, in place of the engine's own page
 * @param before runs on this host ahead of each launch; empty for none, as is {@code after}
 * @param runtimeOptions passed to {@code docker run} or {@code podman run}
 * @param pricePerHour of everything that the side occupies, in any one currency
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Hosting(
        @Nullable String gpus,
        @JsonSetter(nulls = Nulls.AS_EMPTY) SortedMap<String, List<String>> commands,
        @Nullable String host,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> ready,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> metrics,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> before,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> after,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> runtimeOptions,
        @Nullable HubModel hubModel,
        @Nullable Double pricePerHour) {
    public static final Hosting PLAIN = new Hosting(
            null,
            Collections.emptySortedMap(),
            null,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            null,
            null);

    /** With each command line and each URL changed. */
    public Hosting map(UnaryOperator<List<String>> words, UnaryOperator<String> url) {
        SortedMap<String, List<String>> changed = new TreeMap<>(commands);
        changed.replaceAll((_, command) -> words.apply(command));
        return new Hosting(
                gpus,
                changed,
                host,
                ready.stream().map(url).toList(),
                metrics.stream().map(url).toList(),
                words.apply(before),
                words.apply(after),
                words.apply(runtimeOptions),
                hubModel,
                pricePerHour);
    }

    /** What decides how the engine runs. A price, and where it is watched, do not. */
    public Hosting identifying() {
        return new Hosting(
                gpus, commands, host, List.of(), List.of(), before, List.of(), runtimeOptions, hubModel, null);
    }

    public Hosting on(@Nullable String devices) {
        return new Hosting(
                devices, commands, host, ready, metrics, before, after, runtimeOptions, hubModel, pricePerHour);
    }
}
