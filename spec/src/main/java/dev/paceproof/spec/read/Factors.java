package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Units;
import dev.paceproof.spec.input.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Expands an ablation's {@code factors} into variants. */
final class Factors {

    enum Design {
        GRID,
        ONE_AT_A_TIME,
        LEAVE_ONE_OUT
    }

    /** A level for each factor, and the sections that those levels lay over the baseline. */
    record Combination(String label, Map<String, String> levels, List<Section> layers) {}

    /** A level with no section leaves the baseline as it is. */
    private record Level(
            String name, String label, @Nullable Section section) {}

    private record Factor(String name, List<Level> levels) {
        Level neutral() {
            return levels.stream()
                    .filter(level -> level.section() == null)
                    .findFirst()
                    .orElse(new Level("unset", "", null));
        }

        List<Level> changes() {
            return levels.stream().filter(level -> level.section() != null).toList();
        }
    }

    private final Value map;
    private final Design design;
    private final List<Factor> factors = new ArrayList<>();

    Factors(Value map, Design design) {
        this.map = map;
        this.design = design;
        map.entries().forEach((name, value) -> factors.add(read(name, value)));
    }

    private static Factor read(String name, Value value) {
        String path = "factors." + name;
        Section section = Section.of(value, path, AblationKeys.FACTOR);
        Optional<Value> named = section.get(AblationKeys.LEVELS);

        List<Key<?>> given =
                AblationKeys.FACTOR.keys().stream().filter(section::has).toList();
        List<Level> levels = new ArrayList<>();
        if (named.isPresent() && given.size() == 1) {
            named.get()
                    .entries()
                    .forEach((level, side) ->
                            levels.add(level(name, level, side.entries().isEmpty() ? null : side)));
        } else if (given.equals(List.of(AblationKeys.FLAG, AblationKeys.VALUES))
                || given.equals(List.of(AblationKeys.VARIABLE, AblationKeys.VALUES))) {
            section.read(AblationKeys.VALUES).forEach(each -> levels.add(valued(name, section, each)));
        } else if (section.has(AblationKeys.RANGE)
                && section.has(AblationKeys.FLAG) != section.has(AblationKeys.VARIABLE)
                && given.size() == (section.has(AblationKeys.STEP) ? 3 : 2)) {
            Ranges.values(section.get(AblationKeys.RANGE).orElseThrow(), section.get(AblationKeys.STEP))
                    .forEach(each -> levels.add(valued(name, section, each)));
        } else if (SideKeys.SIDE.keys().containsAll(given) && !given.isEmpty()) {
            levels.add(new Level("off", "", null));
            levels.add(new Level("on", name, Section.of(value, path, SideKeys.SIDE)));
        }
        Factor factor = new Factor(name, levels);
        if (factor.changes().isEmpty()) {
            throw value.error("must be one of these: a change such as {args: [--x]}; {flag: --x, values: [1, 2]};"
                    + " {flag: --x, range: [1, 64]}; {variable: X, values: [1, 2]}; or {levels: {label: change, …}}.");
        }
        if (levels.size() - factor.changes().size() > 1
                || levels.stream().map(Level::name).distinct().count() < levels.size()) {
            throw value.error("has the same level twice. Keep one.");
        }
        return factor;
    }

    private static Level valued(String factor, Section section, Value each) {
        if (each.isNull()) {
            return level(factor, "unset", null);
        }
        Optional<Value> flag = section.get(AblationKeys.FLAG);
        return level(
                factor,
                each.text(),
                flag.isPresent()
                        ? each.after(flag.get()).under(SideKeys.ARGS.name())
                        : each.under(section.read(AblationKeys.VARIABLE)).under(SideKeys.ENV.name()));
    }

    private static Level level(String factor, String name, @Nullable Value side) {
        return new Level(
                name, factor + "=" + name, side == null ? null : Section.of(side, "factors." + factor, SideKeys.SIDE));
    }

    /** For a tuning. The function gives the baseline with one section laid over it. */
    List<TunePlan.Factor> searched(Side base, Function<Section, Side> extended) {
        return factors.stream()
                .map(factor -> {
                    boolean ordered = factor.changes().size() > 1
                            && factor.changes().stream()
                                    .allMatch(
                                            level -> Units.number(level.name()).isPresent());
                    Stream<TunePlan.Level> changes = factor.changes().stream()
                            .sorted(Comparator.comparingDouble(level ->
                                    ordered ? Units.number(level.name()).orElseThrow() : 0))
                            .map(level ->
                                    new TunePlan.Level(level.name(), extended.apply(requireNonNull(level.section()))));
                    if (factor.levels().size() > Ranges.MOST_VALUES || factors.size() > SearchKeys.MOST_FACTORS) {
                        throw map.error("may have at most " + SearchKeys.MOST_FACTORS + " factors, of at most "
                                + Ranges.MOST_VALUES + " levels each.");
                    }
                    return new TunePlan.Factor(
                            factor.name(),
                            ordered,
                            Stream.concat(
                                            Stream.of(new TunePlan.Level(
                                                    factor.neutral().name(), base)),
                                            changes)
                                    .toList());
                })
                .toList();
    }

    List<Ablation.Factor> described() {
        return factors.stream()
                .map(factor -> {
                    boolean meetsNeutral =
                            design != Design.GRID || factor.levels().contains(factor.neutral()) || factors.size() == 1;
                    Level from =
                            meetsNeutral ? factor.neutral() : factor.levels().getFirst();
                    List<Level> used = design == Design.LEAVE_ONE_OUT
                            ? List.of(factor.changes().getLast())
                            : factor.changes();
                    return new Ablation.Factor(
                            factor.name(),
                            factor.neutral().name(),
                            from.name(),
                            used.stream()
                                    .filter(level -> !level.equals(from))
                                    .map(Level::name)
                                    .toList());
                })
                .toList();
    }

    /** The combination that changes nothing is the baseline, and is left out. */
    List<Combination> combinations(int most) {
        List<Combination> all = switch (design) {
            case GRID ->
                grid(most).stream().map(levels -> combine(null, levels)).toList();
            case ONE_AT_A_TIME ->
                factors.stream()
                        .flatMap(one -> one.changes().stream()
                                .map(level ->
                                        combine(null, choose(factor -> factor.equals(one) ? level : factor.neutral()))))
                        .toList();
            case LEAVE_ONE_OUT ->
                Stream.concat(
                                Stream.of(combine(
                                        "all", choose(factor -> factor.changes().getLast()))),
                                factors.stream()
                                        .map(one -> combine(
                                                "without-" + one.name(),
                                                choose(factor -> factor.equals(one)
                                                        ? factor.neutral()
                                                        : factor.changes().getLast()))))
                        .toList();
        };
        return all.stream()
                .filter(combination -> !combination.layers().isEmpty())
                .toList();
    }

    private List<Level> choose(Function<Factor, Level> level) {
        return factors.stream().map(level).toList();
    }

    private List<List<Level>> grid(int most) {
        List<List<Level>> rows = List.of(List.of());
        for (Factor factor : factors) {
            if ((long) rows.size() * factor.levels().size() > most + 1) {
                throw map.error(
                        "makes a grid of more than " + most
                                + " variants. Use design: one-at-a-time, or fewer levels. `paceproof tune` searches a grid of any size.");
            }
            rows = rows.stream()
                    .flatMap(row -> factor.levels().stream()
                            .map(level -> Stream.concat(row.stream(), Stream.of(level))
                                    .toList()))
                    .toList();
        }
        return rows;
    }

    private Combination combine(@Nullable String label, List<Level> chosen) {
        Map<String, String> levels = new LinkedHashMap<>();
        for (int i = 0; i < chosen.size(); i++) {
            levels.put(factors.get(i).name(), chosen.get(i).name());
        }
        List<Level> changes =
                chosen.stream().filter(level -> level.section() != null).toList();
        return new Combination(
                label != null ? label : changes.stream().map(Level::label).collect(joining("+")),
                levels,
                changes.stream().map(level -> requireNonNull(level.section())).toList());
    }
}
