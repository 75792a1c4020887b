package dev.paceproof.trial.tuning;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The chance that a combination runs, learnt from those that did not.
 *
 * <p>A failure is taken to have a cause of one or two conditions, such as "the batch is at least this, and the cache at least
 * that". Every cause that a sound launch meets is ruled out. Those that remain share the blame, by how simple they are and how
 * many failures they explain. After running out of memory, "at least" is the likelier kind.
 */
final class FailureModel {
    /** A factor's level lies in this range. */
    private record Condition(int factor, int from, int to, double weight) {
        boolean holds(Point point) {
            return point.level(factor) >= from && point.level(factor) <= to;
        }
    }

    private record Cause(Condition first, Condition second, double weight) {
        boolean holds(Point point) {
            return first.holds(point) && second.holds(point);
        }
    }

    private static final double SECOND_CONDITION = 0.15;

    /** The weight of a cause that is none of these, such as a flake. */
    private static final double OTHER_CAUSE = 0.02;

    private static final int CAUSES_KEPT = 24;

    private final Set<Point> failed = new HashSet<>();
    private final List<List<Cause>> blame = new ArrayList<>();

    FailureModel(Space space, List<Tried> tried) {
        List<Point> sound = tried.stream()
                .filter(each -> each.fate() == Tried.Fate.SOUND)
                .map(Tried::point)
                .toList();
        List<Tried> failures =
                tried.stream().filter(each -> each.fate() != Tried.Fate.SOUND).toList();
        for (Tried failure : failures) {
            failed.add(failure.point());
            List<Condition> conditions = conditions(space, failure);
            List<Cause> causes = new ArrayList<>();
            for (Condition first : conditions) {
                for (Condition second : conditions) {
                    Cause cause = new Cause(
                            first,
                            second,
                            first.weight() * (first.equals(second) ? 1 : SECOND_CONDITION * second.weight()));
                    if ((first.equals(second) || first.factor() < second.factor())
                            && sound.stream().noneMatch(cause::holds)) {
                        causes.add(new Cause(
                                first,
                                second,
                                cause.weight()
                                        * Math.pow(
                                                3,
                                                failures.stream()
                                                                .filter(other -> other.fate() == failure.fate()
                                                                        && cause.holds(other.point()))
                                                                .count()
                                                        - 1.0)));
                    }
                }
            }
            double total =
                    OTHER_CAUSE + causes.stream().mapToDouble(Cause::weight).sum();
            blame.add(causes.stream()
                    .sorted(Comparator.comparingDouble(Cause::weight).reversed())
                    .limit(CAUSES_KEPT)
                    .map(cause -> new Cause(cause.first(), cause.second(), cause.weight() / total))
                    .toList());
        }
    }

    private static List<Condition> conditions(Space space, Tried failure) {
        boolean memory = failure.fate() == Tried.Fate.OUT_OF_MEMORY;
        List<Condition> conditions = new ArrayList<>();
        for (int factor = 0; factor < space.size(); factor++) {
            int level = failure.point().level(factor);
            Space.Factor shape = space.factors().get(factor);
            if (level > 0 && shape.ordered()) {
                conditions.add(new Condition(factor, level, shape.levels(), memory ? 1 : 0.4));
                conditions.add(new Condition(factor, 1, level, memory ? 0.1 : 0.3));
            } else if (level > 0) {
                conditions.add(new Condition(factor, level, level, memory ? 0.3 : 1));
            }
        }
        return conditions;
    }

    double chanceSound(Point point) {
        double chance = failed.contains(point) ? 0 : 1;
        for (List<Cause> causes : blame) {
            double blamed = 0;
            for (Cause cause : causes) {
                blamed += cause.holds(point) ? cause.weight() : 0;
            }
            chance *= 1 - blamed;
        }
        return chance;
    }
}
