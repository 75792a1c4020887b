package dev.paceproof.cli.options;

import dev.paceproof.engine.sandbox.Jail;
import picocli.CommandLine.Option;

/** The one way to run code from source where there is no sandbox. */
public final class SandboxFlag {
    @Option(names = Jail.FLAG, description = "Where there is no sandbox, build and run patches with all your rights.")
    public boolean unsandboxedAllowed;
}
