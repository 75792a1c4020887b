package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.Cuts;
import java.util.Set;

/** How tokens are chosen from the model's distribution. */
public record Sampling(double temperature, Cuts cuts, Penalties penalties) {
    public static Sampling plain(double temperature) {
        return new Sampling(temperature, Cuts.NONE, Penalties.NONE);
    }

    /** What a server with these faults makes of it. */
    Sampling under(Set<Fault> faults, FaultPlan.Sizes sizes) {
        double served = faults.contains(Fault.GREEDY)
                ? 0
                : faults.contains(Fault.FIXED_TEMPERATURE) ? Math.signum(temperature) : temperature;
        int topK = faults.contains(Fault.IGNORE_TOP_K) ? 0 : cuts.topK();
        if (faults.contains(Fault.HIDDEN_TOP_K) && (topK == 0 || topK > sizes.topK())) {
            topK = sizes.topK();
        }
        return new Sampling(
                faults.contains(Fault.SCALE_TEMPERATURE) ? served * sizes.temperatureScale() : served,
                new Cuts(
                        topK,
                        faults.contains(Fault.IGNORE_TOP_P) ? 1 : cuts.topP(),
                        faults.contains(Fault.IGNORE_MIN_P) ? 0 : cuts.minP(),
                        cuts.beforeTemperature()),
                faults.contains(Fault.IGNORE_PENALTIES) ? Penalties.NONE : penalties);
    }
}
