package dev.paceproof.evidence.requests;

import java.util.List;

/** One generated token beside the likeliest tokens at its position, best first. */
public record TokenChoice(String text, double logprob, List<Alternative> top) {
    public record Alternative(String text, double logprob) {}
}
