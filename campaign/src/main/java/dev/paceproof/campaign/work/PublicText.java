package dev.paceproof.campaign.work;

import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.trial.Disclosure;

/** Takes the server's places and a patch's file names out of what a campaign's events say. */
final class PublicText {
    private PublicText() {}

    static String image(String reference) {
        return (reference.startsWith(Image.LAYOUT) ? Image.LAYOUT : "") + Secrets.MASK + "@"
                + Image.digestOf(reference);
    }

    /** A gate's sentence starts with the file's name, in quotes. The glob that denied it, and git's words, could name it too. */
    static String sentence(Rejection rejection) {
        return switch (rejection.reason()) {
            case PATH_DENIED -> "One of its files (" + Secrets.MASK + ") is among the denied paths.";
            case APPLY_FAILED -> rejection.sentence().replaceFirst("(?s) [(].*[)]", "");
            case HIDDEN_CODE, PATH_NOT_ALLOWED, UNSAFE_PATH, SYMLINK, SUBMODULE, BINARY, MODE_CHANGE ->
                rejection
                        .sentence()
                        .replaceFirst(
                                "(?s)\".*\"",
                                (rejection.sentence().startsWith("\"") ? "One" : "one") + " of its files ("
                                        + Secrets.MASK + ")");
            default -> Disclosure.withoutFileNames(rejection.sentence());
        };
    }
}
