package dev.paceproof.trial.launch;

/** The baseline is scoring one side's answers, and has taken so long over those that are done. */
record ScoringActivity(String side, int done, int total, long elapsedMs) implements Activity {
    @Override
    public String words() {
        return "scoring answer " + (done + 1) + " of " + total + ", of " + side;
    }

    @Override
    public long leftMs() {
        return done == 0 ? 0 : elapsedMs * (total - done) / done;
    }
}
