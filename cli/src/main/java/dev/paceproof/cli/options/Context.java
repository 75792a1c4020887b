package dev.paceproof.cli.options;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.TerminalRenderer;
import dev.paceproof.report.page.TerminalText;
import dev.paceproof.spec.read.DatasetSources;
import dev.paceproof.trial.datasets.LocalDatasets;
import dev.paceproof.trial.runs.RunIndex;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Everything outside the process that a command touches, passed in so that tests can run commands in process.
 *
 * @param out results, and nothing else
 * @param err progress and errors
 * @param interactive whether a person is watching, so that colour and redrawn lines are of use
 */
public record Context(
        PrintStream out,
        PrintStream err,
        boolean interactive,
        Map<String, String> environment,
        Home home,
        InstantSource clock) {

    public static String version() {
        return RunHeader.ownVersion();
    }

    public RunIndex runs() {
        return new RunIndex(home.runs());
    }

    public DatasetSources datasets() {
        return new LocalDatasets(home, environment, this::say);
    }

    public TerminalRenderer terminal() {
        return new TerminalRenderer(
                interactive && environment.getOrDefault("NO_COLOR", "").isEmpty());
    }

    /** Prints a result: its JSON alone, or its page. */
    public void show(boolean json, Object result, Supplier<Page> page) {
        out.print(json ? Json.pretty(result) : terminal().render(page.get()));
        out.flush();
    }

    /** A line for the person waiting, on standard error. */
    public void say(String line) {
        err.println(TerminalText.safe(line));
    }
}
