package dev.paceproof.trial.launch;

/** What a launch is busy with. Another thread may ask at any moment, and gets the figures of that moment. */
public interface Activity {
    /** Such as "timed load, 5 of 16 requests, 31 tok/s". */
    String words();

    /** How much longer the launch is known to take, at the least. */
    default long leftMs() {
        return 0;
    }

    static Activity of(String words) {
        return () -> words;
    }
}
