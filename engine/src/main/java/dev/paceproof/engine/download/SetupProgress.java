package dev.paceproof.engine.download;

/** Hears how the set-up goes. Nothing is reported for a step that is already done. */
public interface SetupProgress {
    SetupProgress SILENT = new SetupProgress() {
        @Override
        public void step(String description) {}

        @Override
        public void bytes(String what, long done, long total) {}
    };

    void step(String description);

    void bytes(String what, long done, long total);
}
