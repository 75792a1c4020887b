package dev.paceproof.evidence.spec;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A search for the best combination of factors. No combination is listed: each is made when it is wanted.
 *
 * @param base the baseline, before any build
 */
public record TunePlan(Side base, List<Factor> factors, int maxLaunches) implements SearchPlan {
    /** The first level leaves the baseline as it is. Where the factor is ordered, the others are numbers, rising. */
    public record Factor(String name, boolean ordered, List<Level> levels) {}

    /** The side is the baseline with this one change. */
    public record Level(String name, Side side) {}

    public BigInteger combinations() {
        return factors.stream()
                .map(factor -> BigInteger.valueOf(factor.levels().size()))
                .reduce(BigInteger.ONE, BigInteger::multiply);
    }

    /** Each chosen level's difference from the baseline, laid over the others in the order of the factors. */
    @Override
    public Side side(String label, Map<String, String> levels) {
        List<Side> changes = factors.stream()
                .flatMap(factor ->
                        factor.levels().stream().filter(level -> level.name().equals(levels.get(factor.name()))))
                .map(Level::side)
                .toList();
        List<String> program = base.command();
        List<String> appended = new ArrayList<>();
        SortedMap<String, String> env = new TreeMap<>(base.env());
        Set<String> unset = new TreeSet<>(base.unsetEnv());
        for (Side change : changes) {
            if (Collections.indexOfSubList(change.command(), base.command()) == 0) {
                appended.addAll(change.command()
                        .subList(base.command().size(), change.command().size()));
            } else {
                program = change.command();
            }
            change.env().forEach((name, value) -> {
                if (!value.equals(base.env().get(name))) {
                    env.put(name, value);
                    unset.remove(name);
                }
            });
            change.unsetEnv().stream()
                    .filter(name -> !base.unsetEnv().contains(name))
                    .forEach(name -> {
                        env.remove(name);
                        unset.add(name);
                    });
        }
        return new Side(
                label,
                lastToChange(changes, Side::source).source(),
                Stream.concat(program.stream(), appended.stream()).toList(),
                env,
                List.copyOf(unset),
                base.directory(),
                lastToChange(changes, Side::weights).weights(),
                lastToChange(changes, Side::sources).sources(),
                lastToChange(changes, Side::model).model(),
                lastToChange(changes, Side::startTimeoutMs).startTimeoutMs(),
                lastToChange(changes, Side::artifact).artifact(),
                lastToChange(changes, Side::hosting).hosting(),
                changes.stream().map(Side::expect).reduce(base.expect(), Expectations::and));
    }

    private Side lastToChange(List<Side> changes, Function<Side, @Nullable Object> part) {
        return changes.reversed().stream()
                .filter(change -> !Objects.equals(part.apply(change), part.apply(base)))
                .findFirst()
                .orElse(base);
    }

    @Override
    public List<Side> sides() {
        return Stream.concat(
                        Stream.of(base),
                        factors.stream()
                                .flatMap(factor -> factor.levels().stream())
                                .map(Level::side))
                .toList();
    }

    @Override
    public TunePlan withEachSide(UnaryOperator<Side> change) {
        return new TunePlan(
                change.apply(base),
                factors.stream()
                        .map(factor -> new Factor(
                                factor.name(),
                                factor.ordered(),
                                factor.levels().stream()
                                        .map(level -> new Level(level.name(), change.apply(level.side())))
                                        .toList()))
                        .toList(),
                maxLaunches);
    }
}
