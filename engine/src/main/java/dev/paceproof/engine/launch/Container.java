package dev.paceproof.engine.launch;

import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.json.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A container of Docker or Podman. It is a child of their service and not of Paceproof, so it is ended by its name. */
record Container(Path program, String name) {
    private static final long LOOK_MS = 200;

    /** Waits on a thread of its own for the container's first process, which then counts as the tree's. */
    void adoptInto(ProcessTree tree, Process client) {
        Thread.ofPlatform().daemon().name("container-pid").start(() -> {
            try {
                while (!client.waitFor(LOOK_MS, TimeUnit.MILLISECONDS)) {
                    String pid = SystemText.ofCommand(
                                    program.toString(), "inspect", "--format", "{{.State.Pid}} {{.Id}}", name)
                            .strip();
                    if (pid.matches("[1-9]\\d{0,9} \\w+")) {
                        String[] fields = pid.split(" ", 2);
                        // A service in a virtual machine gives a pid that means another process here.
                        if (SystemText.ofFile("/proc/" + fields[0] + "/cgroup").contains(fields[1])) {
                            tree.adopt(Long.parseLong(fields[0]));
                        }
                        return;
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Freezes all of its processes. False if the service could not. */
    boolean pause() {
        SystemText.ofCommand(program.toString(), "pause", name);
        return SystemText.ofCommand(program.toString(), "inspect", "--format", "{{.State.Paused}}", name)
                .strip()
                .equals("true");
    }

    /** Does nothing to a container that is not paused. */
    void resume() {
        SystemText.ofCommand(program.toString(), "unpause", name);
    }

    /** As the service holds it: the image's variables and the side's. */
    Optional<Map<String, String>> environment() {
        return Json.parsed(
                        SystemText.ofCommand(program.toString(), "inspect", "--format", "{{json .Config.Env}}", name))
                .filter(JsonNode::isArray)
                .map(list -> list.valueStream()
                        .map(variable -> variable.asString("").split("=", 2))
                        .filter(pair -> pair.length == 2)
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (_, later) -> later)));
    }

    void remove(Duration grace) {
        SystemText.ofCommand(program.toString(), "stop", "-t", Long.toString(grace.toSeconds()), name);
        SystemText.ofCommand(program.toString(), "rm", "-f", name);
    }
}
