package dev.paceproof.cli.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.cli.options.AddedFiles;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.OutputFlags;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.report.bench.VllmResult;
import dev.paceproof.spec.read.BenchSpecReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "vllm",
        description = "Runs bench under the flags of `vllm bench serve`, and gives that tool's table and result file.",
        customSynopsis = "paceproof vllm bench serve [OPTIONS]",
        footer =
                "%nExample:%n  paceproof vllm bench serve --port 8000 --num-prompts 100 --max-concurrency 8 --save-result",
        preprocessor = VllmCommand.Spelling.class)
public final class VllmCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(hidden = true)
    private List<String> words = new ArrayList<>();

    @Mixin
    private VllmLoadFlags load;

    @Mixin
    private VllmResultFlags results;

    @Mixin
    private OutputFlags output;

    public VllmCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!words.equals(List.of("bench", "serve"))) {
            throw new InputException("Of vLLM's commands Paceproof runs only `vllm bench serve`, not %s."
                    .formatted(Format.quoted(("vllm " + String.join(" ", words)).strip())));
        }
        BenchSpecReader.Read read = load.read(context.environment());
        VllmResult.Wanted wanted = results.wanted(load);
        Map<String, String> metadata = results.metadata();
        results.file(load, "model", "date").ifPresent(OutputFile::requireWritable);
        BenchResult result =
                BenchRun.run(context, read, output.out, load.startTimeout()).result();
        VllmResult figures = new VllmResult(BenchRun.evidence(result), result.figures(), wanted);
        context.out().print(output.json ? Json.pretty(result) : figures.table());
        Capabilities engine = result.engine();
        if (engine != null) {
            save(BenchRun.folder(result), engine, metadata, figures);
        }
        return BenchRun.conclude(context, result, true);
    }

    private void save(RunFolder run, Capabilities engine, Map<String, String> metadata, VllmResult figures) {
        String date = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                .withZone(ZoneId.systemDefault())
                .format(context.clock().instant());
        String model = requireNonNullElse(load.model, engine.model());
        ObjectNode json = Json.MAPPER
                .createObjectNode()
                .put("date", date)
                .put("endpoint_type", load.backend)
                .put("backend", load.backend)
                .put("label", results.label)
                .put("model_id", model)
                .put("tokenizer_id", requireNonNullElse(load.tokenizer, model))
                .put("num_prompts", load.numPrompts);
        metadata.forEach(json::put);
        json.putPOJO("request_rate", Double.isInfinite(load.rate()) ? "inf" : load.rate())
                .put("burstiness", load.burstiness())
                .put("max_concurrency", load.maxConcurrency)
                .setAll(figures.json());
        results.file(load, model, date).ifPresent(file -> {
            String separator = results.append && file.toFile().length() > 0 ? "\n" : "";
            OutputFile.write(file, results.append, out -> writeLine(out, separator, json));
            context.say("Wrote " + file);
            AddedFiles.warnIfInside(context, run, file);
        });
    }

    private static void writeLine(Writer out, String separator, ObjectNode json) {
        try {
            out.write(separator + Json.MAPPER.writeValueAsString(json));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads underscores in a flag as dashes, as vLLM does, and refuses by name any flag that Paceproof lacks. */
    static final class Spelling implements IParameterPreprocessor {
        @Override
        public boolean preprocess(
                Stack<String> arguments, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
            Set<String> lacking = new LinkedHashSet<>();
            for (int i = arguments.size() - 1; i >= 0; i--) {
                String argument = arguments.get(i);
                if (argument.startsWith("--")) {
                    String name = argument.split("=", 2)[0];
                    String dashed = name.replace('_', '-');
                    arguments.set(i, dashed + argument.substring(name.length()));
                    if (!command.optionsMap().containsKey(dashed)) {
                        lacking.add(name);
                    }
                }
            }
            if (!lacking.isEmpty()) {
                throw new CommandLine.ParameterException(
                        command.commandLine(),
                        "Paceproof lacks %s, and ignores no flag that might change the result. Leave %s out."
                                .formatted(String.join(", ", lacking), lacking.size() == 1 ? "it" : "them"));
            }
            return false;
        }
    }
}
