package dev.paceproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.requests.RequestRecord;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs commands in process, with their state under one folder. */
public record Shell(Path folder, Map<String, String> environment) {
    private static final int MAX_REPEATS = 20;

    public record Ran(int status, String out, String err) {
        public JsonNode json() {
            return Json.MAPPER.readTree(out);
        }

        public double number(String pointer) {
            return json().requiredAt(pointer).doubleValue();
        }

        public String warnings() {
            return json().required("warnings").toString();
        }

        public Path runDir() {
            return Path.of(json().required("run_dir").asString());
        }

        public List<RequestRecord> requests() {
            List<RequestRecord> requests = new ArrayList<>();
            RequestLog.read(runDir().resolve("requests.jsonl"), requests::add);
            return requests;
        }
    }

    /**
     * A trial whose load client was saturated is void, and says nothing of the gates. That comes of a busy host alone, so
     * it is run again, as the calibration does.
     */
    public static Ran unsaturated(Supplier<Ran> trial) {
        Ran ran = trial.get();
        for (int repeat = 0;
                repeat < MAX_REPEATS && ran.out().contains("client was saturated while timing");
                repeat++) {
            ran = trial.get();
        }
        return ran;
    }

    /** The line is split at spaces; each further argument is one word. */
    public Ran run(String line, Object... more) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Context context = new Context(
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                false,
                environment,
                new Home(folder.resolve("home")),
                InstantSource.system());
        String[] words = Stream.concat(
                        Stream.of(line.split(" ", -1)), Stream.of(more).map(Object::toString))
                .toArray(String[]::new);
        return new Ran(Paceproof.run(context, words), out.toString(UTF_8), err.toString(UTF_8));
    }
}
