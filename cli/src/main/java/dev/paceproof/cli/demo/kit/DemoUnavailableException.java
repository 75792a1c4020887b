package dev.paceproof.cli.demo.kit;

/** The demo cannot be set up here. The message gives the cause, and the one line to run. */
public final class DemoUnavailableException extends RuntimeException {
    static final String WITHOUT_DOWNLOADS = "paceproof demo --simulated";
    static final String WITH_OWN_MODEL = "paceproof demo --model YOUR_MODEL.gguf";

    DemoUnavailableException(String cause, String lineToRun) {
        super(cause + "\nRun: " + lineToRun);
    }
}
