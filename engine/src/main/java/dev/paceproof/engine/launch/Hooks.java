package dev.paceproof.engine.launch;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.identity.Sides;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.ShellWords;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A side's {@code before} and {@code after} commands, for one launch. They run on this host, and what they leave running is ended. */
record Hooks(Home home, Side side, Placeholders placeholders) {
    private static final Duration AFTER_LIMIT = Duration.ofMinutes(5);
    private static final int OUTPUT_BYTES = 16 << 10;

    /** The clause completes "The command". */
    record Failure(int exitStatus, String clause) {}

    Optional<Failure> before(EngineLog log) throws IOException, InterruptedException {
        return run("before", side.hosting().before(), Duration.ofMillis(side.startTimeoutMs()), log);
    }

    /** Like a stop, it is not cut short by an interrupt. */
    Optional<Failure> after(EngineLog log) {
        boolean interrupted = Thread.interrupted();
        try {
            return run("after", side.hosting().after(), AFTER_LIMIT, log);
        } catch (IOException e) {
            return Optional.of(new Failure(1, "could not be started"));
        } catch (InterruptedException e) {
            interrupted = true;
            return Optional.empty();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The {@code after} command as a shell script, for whoever must end this launch if Paceproof is killed. */
    Optional<String> afterScript() {
        List<String> words = new ArrayList<>(List.of("env"));
        side.env().forEach((name, value) -> words.add(name + "=" + placeholders.expand(value)));
        words.addAll(placeholders.expand(side.hosting().after()));
        return Optional.of("cd " + ShellWords.quote(side.directory()) + " && exec " + ShellWords.join(words) + "\n")
                .filter(_ -> !side.hosting().after().isEmpty());
    }

    private Optional<Failure> run(String name, List<String> command, Duration limit, EngineLog log)
            throws IOException, InterruptedException {
        if (command.isEmpty()) {
            return Optional.empty();
        }
        ProcessBuilder builder = new ProcessBuilder(placeholders.expand(command))
                .directory(new File(side.directory()))
                .redirectErrorStream(true);
        Sides.applyEnvironment(side, builder.environment());
        side.env().forEach((variable, value) -> builder.environment().put(variable, placeholders.expand(value)));
        Commands.Outcome outcome = Commands.run(home, builder, limit, OUTPUT_BYTES);
        Integer status = outcome.exitStatus();
        String clause = status == null
                ? "did not end within " + Format.duration(limit.toMillis())
                : "exited with status " + status;
        log.accept(outcome.out() + "\n[paceproof: the " + name + " command " + clause + "]\n");
        return outcome.succeeded()
                ? Optional.empty()
                : Optional.of(new Failure(requireNonNullElse(status, 124), clause));
    }
}
