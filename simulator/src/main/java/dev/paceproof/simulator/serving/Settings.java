package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.ToyModel;

/** All that decides how one launch answers. */
public record Settings(
        ToyModel model, Pace pace, FaultPlan faults, int contextTokens, int slots, boolean prefixCache, long seed) {}
