package dev.paceproof.cli.calibrate.simulated;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.search.TryRule;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ledgers of simulated attempts, under the rules that {@code try} screens and proves by. */
public record TryCalibration(int ledgers, long seed) {
    private static final int ATTEMPTS = 100;
    private static final Policy POLICY = Policy.defaults(Policy.Requirement.FASTER);

    private record Outcome(boolean promoted, int launches) {}

    private static final class Book {
        final DoubleSupplier noise;
        List<Double> memory = List.of();
        int attemptsSince;
        int failedProofs;
        boolean doubted;

        Book(DoubleSupplier noise) {
            this.noise = noise;
        }

        double launch(double time) {
            return time * Math.exp(noise.getAsDouble());
        }

        Outcome attempt(double time) {
            List<Double> fresh = new ArrayList<>();
            List<Double> own = new ArrayList<>();
            TryRule rule = new TryRule(
                    memory,
                    fresh,
                    own,
                    doubted || attemptsSince >= TryRule.ATTEMPTS_BETWEEN_CHECKS - 1,
                    POLICY.minGain());
            while (rule.next() == TryRule.Move.SCREEN_BEST || rule.next() == TryRule.Move.SCREEN_CANDIDATE) {
                if (rule.next() == TryRule.Move.SCREEN_BEST) {
                    fresh.add(launch(1));
                } else {
                    own.add(launch(time));
                }
            }
            boolean proved = rule.next() == TryRule.Move.PROVE;
            SimulatedPairs pairs = proved
                    ? SimulatedPairs.run(
                            TryRule.stopping(RuleSets.RELEASED.latest().stopping(), failedProofs, POLICY.minGain()),
                            POLICY,
                            noise,
                            1,
                            time)
                    : new SimulatedPairs(Verdict.SCREENED, List.of());
            doubted = fresh.isEmpty() && (rule.looksMuchWorse() || proved);
            memory = rule.memory();
            attemptsSince = fresh.isEmpty() ? attemptsSince + 1 : 0;
            failedProofs += proved ? 1 : 0;
            return new Outcome(pairs.verdict() == Verdict.FASTER, fresh.size() + own.size() + pairs.launches());
        }
    }

    public List<SearchRow> run() {
        return Stream.of(Noise.NORMAL, Noise.TWO_SPEEDS, Noise.STALLING)
                .flatMap(noise -> rows(noise).stream())
                .toList();
    }

    private List<SearchRow> rows(Noise noise) {
        List<List<Outcome>> idle = simulate(
                noise,
                "idle",
                (book, _) ->
                        Stream.generate(() -> book.attempt(1)).limit(ATTEMPTS).toList());
        boolean aimed = noise == Noise.NORMAL;
        double cost = idle.stream()
                .flatMap(List::stream)
                .mapToInt(Outcome::launches)
                .average()
                .orElseThrow();
        double wrong = idle.stream()
                        .filter(attempts -> attempts.stream().anyMatch(Outcome::promoted))
                        .count()
                / (double) ledgers;
        List<SearchRow> rows = new ArrayList<>(List.of(new SearchRow(
                "try",
                "100 attempts with no gain; " + noise.description(),
                "ledgers that promote any; mean launches an attempt",
                wrong,
                cost,
                aimed ? "at most 5%, and 3 launches" : "",
                aimed ? Boolean.valueOf(wrong <= 0.05 && cost <= 3) : null)));
        for (double gain : aimed ? List.of(0.1, 0.05, 0.03) : List.of(0.1)) {
            // The gain comes after up to twenty attempts that had none.
            List<Outcome> last = simulate(noise, "gain", (book, random) -> {
                IntStream.range(0, random.nextInt(21)).forEach(_ -> book.attempt(1));
                return book.attempt(1 - gain);
            });
            double promoted = last.stream().filter(Outcome::promoted).count() / (double) ledgers;
            double launches =
                    requireNonNull(Summary.medianOf(last.stream().map(outcome -> (double) outcome.launches())));
            boolean target = aimed && gain == 0.1;
            rows.add(new SearchRow(
                    "try",
                    "a gain of " + Format.percent(gain) + "; " + noise.description(),
                    "promoted; median launches",
                    promoted,
                    launches,
                    target ? "at least 90%, in 12" : "",
                    target ? Boolean.valueOf(promoted >= 0.9 && launches <= 12) : null));
        }
        return rows;
    }

    private <T> List<T> simulate(Noise noise, String scenario, BiFunction<Book, Random, T> life) {
        return IntStream.range(0, ledgers)
                .parallel()
                .mapToObj(ledger -> {
                    Random random = new Random(Seeds.derive(seed, scenario, ledger));
                    return life.apply(new Book(noise.launches(random)), random);
                })
                .toList();
    }
}
