package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.trial.ScoringMethod;

/** One engine's way to say how likely it finds each token of a given answer. */
public sealed interface Ranker permits TokenRanker, TextRanker {
    ScoringMethod method();
}
