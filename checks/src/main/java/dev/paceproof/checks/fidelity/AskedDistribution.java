package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.evidence.spec.SamplerSettings;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/**
 * One position's distribution as the request asked for it: penalties, then the temperature, then the filters. The listed
 * tokens come first, likeliest first, and one last outcome stands for every token that is not listed.
 */
final class AskedDistribution {
    /** An unlisted token is taken to be this many nats less likely than the last that is listed. */
    private static final double BELOW_THE_LIST = 1;

    private final List<Ranking.Entry> listed;
    private final double[] unfiltered;
    private final double unlistedShare;
    private final int kept;
    private final double keptMass;

    /** The tokens are those that could be emitted, after the penalties. The mass and the floor are from before them. */
    AskedDistribution(List<Ranking.Entry> tokens, double unlistedMass, double lowestLogprob, SamplerSettings settings) {
        listed = tokens.stream()
                .sorted(Comparator.comparingDouble(Ranking.Entry::logprob).reversed())
                .toList();
        unfiltered = new double[listed.size() + 1];
        double temperature = settings.assumedTemperature();
        if (settings.samples()) {
            double unlisted = lowestLogprob - BELOW_THE_LIST;
            double top = Math.max(listed.getFirst().logprob(), unlisted);
            for (int i = 0; i < listed.size(); i++) {
                unfiltered[i] = Math.exp((listed.get(i).logprob() - top) / temperature);
            }
            double each = Math.exp((unlisted - top) / temperature);
            unfiltered[listed.size()] = each * unlistedMass / Math.exp(unlisted);
            double total = Arrays.stream(unfiltered).sum();
            Arrays.setAll(unfiltered, i -> unfiltered[i] / total);
            unlistedShare = each / total;
        } else {
            unfiltered[0] = 1;
            unlistedShare = 0;
        }
        kept = settings.filters() ? kept(settings) : unfiltered.length;
        keptMass = Arrays.stream(unfiltered, 0, kept).sum();
    }

    /** A filter that falls among the unlisted tokens is taken to keep them all. */
    private int kept(SamplerSettings settings) {
        int most = settings.topK() > 0 && settings.topK() <= listed.size() ? settings.topK() : unfiltered.length;
        double enough = settings.topP() * Arrays.stream(unfiltered, 0, most).sum();
        int count = 1;
        for (double mass = unfiltered[0];
                count < most && mass < enough && chance(count) >= settings.minP() * chance(0);
                count++) {
            mass += unfiltered[count];
        }
        return count;
    }

    int outcomeOf(int token) {
        int outcome = 0;
        while (outcome < listed.size() && listed.get(outcome).id() != token) {
            outcome++;
        }
        return outcome;
    }

    /** Whether the outcome is a listed token of this kind. */
    boolean is(int outcome, IntPredicate kind) {
        return outcome < listed.size() && kind.test(listed.get(outcome).id());
    }

    /** Of one token, before the filters. */
    double chance(int outcome) {
        return outcome < listed.size() ? unfiltered[outcome] : unlistedShare;
    }

    boolean removes(int outcome) {
        return outcome >= kept;
    }

    double removedMass() {
        return kept == unfiltered.length ? 0 : 1 - keptMass;
    }

    double expectation(IntToDoubleFunction ofOutcome) {
        double sum = 0;
        for (int outcome = 0; outcome < kept; outcome++) {
            sum += unfiltered[outcome] * ofOutcome.applyAsDouble(outcome);
        }
        return sum / keptMass;
    }
}
