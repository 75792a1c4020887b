package dev.paceproof.cli.bench;

import static java.util.Objects.requireNonNull;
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
import java.math.BigDecimal;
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
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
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

    @Option(
            names = "--dry-run",
            description = "Show how the workload was read and its first request, and send nothing.")
    private boolean dryRun;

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
        BenchSpecReader.Read read = load.read(context.environment(), context.datasets());
        load.differences().forEach(difference -> context.say("warning: " + difference));
        if (dryRun) {
            return BenchDryRun.show(context, read, output.json);
        }
        VllmResult.Wanted wanted = results.wanted(load);
        Map<String, String> metadata = results.metadata();
        results.file(load, "model", "date").ifPresent(OutputFile::requireWritable);
        BenchResult result =
                BenchRun.run(context, read, output.out, load.startTimeout()).result();
        VllmResult figures = new VllmResult(BenchRun.evidence(result), result.figures(), wanted);
        context.out().print(output.json ? Json.pretty(result) : figures.table());
        Capabilities engine = result.engine();
        if (engine != null) {
            save(BenchRun.folder(result), engine, metadata, figures, VllmLoadFlags.requests(read));
        }
        return BenchRun.conclude(context, result, true);
    }

    private void save(
            RunFolder run, Capabilities engine, Map<String, String> metadata, VllmResult figures, int requests) {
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
                .put("num_prompts", requests);
        metadata.forEach(json::put);
        if (load.rampStrategy != null) {
            json.put("ramp_up_strategy", load.rampStrategy)
                    .put(
                            "ramp_up_start_rps",
                            new BigDecimal(requireNonNull(load.rampStart).strip()))
                    .put(
                            "ramp_up_end_rps",
                            new BigDecimal(requireNonNull(load.rampEnd).strip()));
        }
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

    /** Reads underscores in a flag as dashes and the start of one flag as that flag, as vLLM does. Any flag that Paceproof lacks is refused by name. */
    static final class Spelling implements IParameterPreprocessor {
        /** So that the start of one of these is not taken for another flag's. */
        private static final List<String> LACKED = List.of(
                "--use-beam-search",
                "--probe-request-rate",
                "--profile",
                "--lora-modules",
                "--lora-assignment",
                "--plot-timeline",
                "--plot-dataset-stats",
                "--timeline-itl-thresholds",
                "--random-batch-size",
                "--no-reranker",
                "--bfcl-categories");

        /** Paceproof's own, which must not make a start ambiguous that is not so in vLLM. */
        private static final Set<String> OWN = Set.of("--out", "--json", "--dry-run");

        private static String completed(String flag, CommandSpec command) {
            List<String> whole = Stream.concat(command.optionsMap().keySet().stream(), LACKED.stream())
                    .filter(name -> name.startsWith(flag) && !OWN.contains(name))
                    .sorted()
                    .toList();
            if (command.optionsMap().containsKey(flag) || whole.isEmpty() || flag.equals("--")) {
                return flag;
            }
            if (whole.size() > 1) {
                throw new CommandLine.ParameterException(
                        command.commandLine(),
                        "%s could be %s. Write it out.".formatted(flag, String.join(" or ", whole)));
            }
            return whole.getFirst();
        }

        @Override
        public boolean preprocess(
                Stack<String> arguments, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
            Set<String> lacking = new LinkedHashSet<>();
            for (int i = arguments.size() - 1; i >= 0; i--) {
                String argument = arguments.get(i);
                if (argument.startsWith("--")) {
                    String name = argument.split("=", 2)[0];
                    String dashed = completed(name.replace('_', '-'), command);
                    arguments.set(i, dashed + argument.substring(name.length()));
                    if (!command.optionsMap().containsKey(dashed)) {
                        lacking.add(name);
                    }
                }
            }
            if (!lacking.isEmpty()) {
                throw new CommandLine.ParameterException(
                        command.commandLine(),
                        "Paceproof lacks %s, and ignores no flag that might change the result. Check the spelling, or leave %s out."
                                .formatted(String.join(", ", lacking), lacking.size() == 1 ? "it" : "them"));
            }
            return false;
        }
    }
}
