package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.launch.Commands;
import dev.paceproof.engine.launch.Engine;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CommandOutcome;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Runs a user's {@code collect} or {@code smoke} command against an engine that is up. */
record UserCommands(LaunchContext context, Side side, Engine engine) {
    private static final int MOST_OUTPUT_BYTES = 1 << 20;
    private static final int TAIL_CHARS = 2000;

    /** Null where there is no command. */
    @Nullable
    CommandOutcome run(List<String> command, boolean needsJson) throws InterruptedException {
        if (command.isEmpty()) {
            return null;
        }
        long startNs = System.nanoTime();
        Duration timeout = Duration.ofMillis(context.spec().workload().timeoutMs());
        Commands.Outcome ran;
        try {
            ran = Commands.run(context.home(), describe(command), timeout, MOST_OUTPUT_BYTES);
        } catch (IOException e) {
            // A command that is missing or broken shows in its exit status, so this is Paceproof's own failure.
            throw new UncheckedIOException(e);
        }
        String out = context.secrets().scrub(ran.out().replace("\uFEFF", ""));
        JsonNode json = ran.cut() ? null : Json.parsed(out).map(Secrets::mask).orElse(null);
        String problem = ran.exitStatus() == null
                ? "did not end within " + Format.duration(timeout.toMillis())
                : !ran.succeeded()
                        ? "exited with status " + ran.exitStatus()
                        : needsJson && ran.cut()
                                ? "printed more than the limit of 1 MiB"
                                : needsJson && json == null ? "printed no JSON" : null;
        String said = ((json == null ? out : "") + context.secrets().scrub(ran.err())).strip();
        return new CommandOutcome(
                ran.exitStatus(),
                (System.nanoTime() - startNs) / 1e9,
                problem,
                json,
                Secrets.maskText(said.substring(Math.max(0, said.length() - TAIL_CHARS))));
    }

    private ProcessBuilder describe(List<String> command) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("url", engine.url().toString());
        facts.put("port", Integer.toString(engine.url().getPort()));
        facts.put(
                "pid",
                engine.started().map(started -> Long.toString(started.pid())).orElse(""));
        facts.put(
                "cache_dir",
                engine.started()
                        .map(started -> started.cacheFolder().toString())
                        .orElse(""));
        facts.put("side", side.name());
        Pattern placeholder = Pattern.compile("\\{(" + String.join("|", facts.keySet()) + ")}");
        ProcessBuilder builder = new ProcessBuilder(command.stream()
                .map(word -> placeholder
                        .matcher(word)
                        .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(facts.get(found.group(1))))))
                .toList());
        facts.forEach((name, value) -> builder.environment().put("PACEPROOF_" + name.toUpperCase(Locale.ROOT), value));
        return builder.directory(
                new File(context.spec().plan() instanceof Qualification plan ? plan.directory() : side.directory()));
    }
}
