package dev.paceproof.evidence.spec;

/** Where a side's engine comes from, which decides how it is identified and launched. */
public sealed interface SideSource {
    /** A server that is already running, and that Paceproof leaves alone. */
    record Url(String address) implements SideSource {}

    /** The side's command runs on this host. */
    record Command() implements SideSource {}

    /** The side's command runs in an image. */
    record Container(Image image) implements SideSource {}

    /** The engine is built from a commit, and runs confined. */
    sealed interface FromSource extends SideSource {
        Origin origin();
    }

    /** It has yet to be built, and cannot be launched until it is. */
    record Unbuilt(Origin origin) implements FromSource {}

    record Built(Origin origin, Image image, Origin.Confinement confinement) implements FromSource {}
}
