package dev.paceproof.evidence.bench;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunHeader;

/** All that a bench recorded, wherever it is kept. Its requests are handed over one at a time, since there can be millions. */
public interface BenchRecording {
    String KIND = "bench";

    /** Takes a run's measured requests in the order written, and each round after its last request. */
    interface Reader {
        void request(Round round, RequestRecord request);

        default void roundEnded(Round round) {}
    }

    String runDir();

    RunHeader header();

    BenchSpec spec();

    Contact contact();

    void read(Reader reader);
}
