package dev.paceproof.judge.ablation;

import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.speed.ErrorShares;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * How the finals share out their pairs and their error rate.
 *
 * @param seats how many variants are finalists at a time
 * @param leaderFirst whether the best of the screen has its fewest pairs before the others have any
 * @param rivals from a variant's label, what its error rate is divided by
 */
public record Seating(int seats, boolean leaderFirst, ToIntFunction<String> rivals) {
    /** Each seat has an equal share, which a finalist that fails hands on to the next. */
    public static Seating bySeat(int seats) {
        return new Seating(seats, false, _ -> Math.max(1, seats));
    }

    /**
     * Each variant that gets pairs has a share of its own for good. Seats are taken in the screen's order, so a variant's
     * place among those with pairs is settled before its first pair, and cannot depend on its times.
     *
     * @param screened every variant with a time in the screen, those that have failed since included
     * @param variants how many were entered; a single one has the whole error rate
     */
    public static Seating inTurn(int seats, boolean leaderFirst, List<Finals.Contender> screened, int variants) {
        Map<String, Integer> places = new HashMap<>();
        int paired = 0;
        for (Finals.Contender contender : Finals.byScreen(screened)) {
            places.put(contender.label(), paired + 1);
            paired += contender.pairs().isEmpty() ? 0 : 1;
        }
        int last = paired + 1;
        return new Seating(
                seats, leaderFirst, label -> variants == 1 ? 1 : ErrorShares.divisor(places.getOrDefault(label, last)));
    }

    /** Of these entrants, by a version's rules. */
    public static Seating of(RuleSet rules, int seats, boolean leaderFirst, List<Entrant> entrants) {
        return rules.asks(Procedure.FINALISTS_IN_TURN)
                ? inTurn(
                        seats,
                        leaderFirst,
                        entrants.stream()
                                .flatMap(entrant -> entrant.timed().stream())
                                .toList(),
                        entrants.size())
                : bySeat(seats);
    }
}
