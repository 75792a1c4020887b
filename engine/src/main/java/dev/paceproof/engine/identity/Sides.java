package dev.paceproof.engine.identity;

import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Side;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** How a side's command is resolved, shared so that what is hashed is what is launched. */
public final class Sides {
    private Sides() {}

    /** Turns Paceproof's own environment into the side's. */
    public static void applyEnvironment(Side side, Map<String, String> environment) {
        side.unsetEnv().forEach(environment::remove);
        environment.putAll(side.env());
    }

    /** The program of one of the side's commands, found through its own {@code PATH} and working directory. */
    public static Path program(Side side, List<String> command, Map<String, String> environment) {
        Path directory = Path.of(side.directory());
        if (!Files.isDirectory(directory)) {
            throw new InputException(side.name() + ": the working directory " + directory + " does not exist.");
        }
        String name = command.getFirst();
        return Programs.find(name, environment, directory)
                .orElseThrow(() -> new InputException(
                        side.name() + ": the program '" + Secrets.maskText(name) + "' " + trouble(name, directory)));
    }

    private static String trouble(String name, Path directory) {
        if (name.matches("(?s)\\w+=.*")) {
            return "looks like a variable, and no shell runs the command. Put 'env' before it, or set it under env.";
        }
        boolean exists = Files.isRegularFile(directory.resolve(name));
        if (name.contains("/")) {
            return exists
                    ? "is not executable. Run chmod +x on it."
                    : "does not exist at " + directory.resolve(name).normalize() + ". Correct its path.";
        }
        return "is not on the PATH. " + (exists ? "Write it as ./" + name + "." : "Install it, or give its full path.");
    }
}
