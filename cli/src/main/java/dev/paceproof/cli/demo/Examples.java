package dev.paceproof.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.cli.demo.kit.DemoKit;
import dev.paceproof.cli.demo.kit.DemoUnavailableException;
import dev.paceproof.cli.jobs.TrialSession;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.cli.setup.Resources;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.simulator.SimulateCommand;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The example files, written out with this machine's programs and models so that a user can run and edit them. */
public final class Examples {
    private final Context context;
    private final String prefix;
    private final UnaryOperator<String> adapt;

    private Examples(Context context, String prefix, UnaryOperator<String> adapt) {
        this.context = context;
        this.prefix = prefix;
        this.adapt = adapt;
    }

    /** Installs llama.cpp and makes the model, where that has not been done. */
    public static Examples real(Context context, @Nullable Path ownModel) throws InterruptedException {
        DemoKit kit;
        try (StatusLine status = new StatusLine(context)) {
            kit = DemoKit.prepare(context.home(), ownModel, new SetupBars(status, context.interactive()));
        } catch (DemoUnavailableException | IOException e) {
            throw new InputException(e.getMessage() + "\n`paceproof demo --simulated` needs no download.", e);
        }
        String server =
                ShellWords.join(Stream.concat(Stream.of(kit.llamaServer().toString()), kit.modelArguments().stream())
                        .toList());
        Map<String, String> places = Map.of(
                "llama-server",
                server,
                "model.gguf",
                quoted(kit.model()),
                "model-4bit.gguf",
                quoted(kit.damagedModel()));
        Pattern names = Pattern.compile("llama-server|model(-4bit)?\\.gguf");
        return new Examples(
                context,
                "",
                text -> names.matcher(text)
                        .replaceAll(name -> Matcher.quoteReplacement(requireNonNull(places.get(name.group())))));
    }

    /** The simulator is started from this program's own classes, with the JVM options that start and end it soonest. */
    public static Examples simulated(Context context) {
        String classes = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(joining(File.pathSeparator));
        String simulate = ShellWords.join(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xrs",
                "-cp",
                classes,
                SimulateCommand.class.getName()));
        return new Examples(context, "simulated/", text -> text.replace("paceproof simulate", simulate));
    }

    /** Runs one example as {@code compare FILE} would, with a change in place of flags. */
    public CompareResult run(String name, Consumer<Settings> change, @Nullable Path out, boolean show)
            throws InterruptedException {
        return run(Job.COMPARE, name, change, out, show).read(RunFolder.RESULT, CompareResult.class);
    }

    RunFolder run(Job job, String name, Consumer<Settings> change, @Nullable Path out, boolean show)
            throws InterruptedException {
        Path file = write(name);
        context.say("\n$ paceproof " + job.kind() + " " + ShellWords.quote(file.toString()));
        Settings settings = Settings.of(file);
        change.accept(settings);
        new JobReader(job).seed(settings, RunHeader.drawSeed());
        return new TrialSession(context).run(new JobReader(job).read(settings, context.environment()), file, out, show);
    }

    /** Gives the written file. */
    public Path write(String name) {
        Path folder = context.home().root().resolve("demo");
        Path file = folder.resolve("examples/" + prefix + name + ".yaml");
        for (Job job : Job.values()) {
            String schema = "schema/" + new JobReader(job).schema();
            ReportFiles.write(folder.resolve(schema), Resources.text("/" + schema));
        }
        ReportFiles.write(file, adapt.apply(Resources.text("/examples/" + prefix + name + ".yaml")));
        return file;
    }

    /** A JSON string is a YAML string too, whatever the path holds. */
    private static String quoted(Path path) {
        return Json.MAPPER.writeValueAsString(path.toString());
    }
}
