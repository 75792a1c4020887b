package dev.paceproof.campaign.hooks;

import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.launch.Commands;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * A shell command of the operator's, which links a server to a service that Paceproof has no client for. What it is asked comes
 * in variables, so no stranger's text is ever part of the command line.
 *
 * @param flag the flag that gave it, for messages
 */
public record OperatorCommand(String flag, String line, Home home) {
    private static final int MAX_OUTPUT_BYTES = 64 << 10;

    /** Gives what it printed. Its errors go to the operator's log alone. */
    String run(Map<String, String> variables, Duration timeout) throws InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", line);
        builder.environment().putAll(variables);
        try {
            Commands.Outcome ran = Commands.run(home, builder, timeout, MAX_OUTPUT_BYTES);
            if (!ran.succeeded()) {
                throw failure((ran.exitStatus() == null
                                ? "it ran for more than " + Format.duration(timeout.toMillis())
                                : "it exited with status " + ran.exitStatus())
                        + ". "
                        + Format.shortened(
                                Secrets.ofProcess(List.of(line), builder.environment())
                                        .scrub(ran.err().strip()),
                                500));
            }
            return ran.out();
        } catch (IOException e) {
            throw failure(String.valueOf(e.getMessage()));
        }
    }

    JsonNode ask(Map<String, String> variables) throws InterruptedException {
        return Json.parsed(run(variables, Duration.ofSeconds(30)))
                .filter(JsonNode::isObject)
                .orElseThrow(() -> failure("it printed no JSON object"));
    }

    /** One short line, which will be public. */
    String text(JsonNode answer, String key) {
        return answer.path(key)
                .stringValueOpt()
                .filter(text -> text.matches("[^\\p{C}]{1,256}"))
                .orElseThrow(() -> failure("its " + key + " must be one line of at most 256 characters"));
    }

    Unavailable failure(String why) {
        return new Unavailable("The command of " + flag, new IOException(why));
    }
}
