package dev.paceproof.cli.bench;

import dev.paceproof.cli.options.AddedFiles;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.cli.options.OutputFlags;
import dev.paceproof.cli.options.WorkloadFlags;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.bench.BenchOutcome;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.report.bench.BenchCsv;
import dev.paceproof.report.bench.BenchPage;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.BenchKeys;
import dev.paceproof.spec.read.BenchSpecReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bench",
        description = "Measures one server. Exits 0 when every request completed, else 1.",
        footer = "%nExamples:%n  paceproof bench --url http://127.0.0.1:8000 --input-tokens 128,1024 --concurrency 8"
                + "%n  paceproof bench --url http://127.0.0.1:8000 --search rate --ceiling ttft=500ms")
public final class BenchCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "A YAML or JSON file of settings, which flags override.")
    private @Nullable Path file;

    @Mixin
    private final KeyFlags own = new KeyFlags(BenchKeys.OWN);

    @Option(
            names = "--ceiling",
            paramLabel = "METRIC=TIME",
            description = "A ceiling for goodput on ttft, tpot, itl or e2e, such as ttft=500ms. May be repeated.")
    private List<String> ceilings = new ArrayList<>();

    @Mixin
    private WorkloadFlags workload;

    @Option(names = "--csv", paramLabel = "FILE", description = "Also write a table with a row for each request.")
    private @Nullable Path csv;

    @Option(
            names = "--dry-run",
            description = "Show how the workload was read and its first request, and send nothing.")
    private boolean dryRun;

    @Mixin
    private OutputFlags output;

    public BenchCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchSpecReader.Read read = BenchSpecReader.read(settings(), context.environment(), context.datasets());
        if (dryRun) {
            return BenchDryRun.show(context, read, output.json);
        }
        if (csv != null) {
            OutputFile.requireWritable(csv);
        }
        BenchOutcome findings = BenchRun.run(context, read, output.out, Duration.ZERO);
        BenchResult result = findings.result();
        context.show(output.json, result, () -> BenchPage.of(findings));
        if (csv != null) {
            OutputFile.write(csv, false, out -> BenchCsv.writeRequests(BenchRun.evidence(result), out));
            AddedFiles.warnIfInside(context, BenchRun.folder(result), csv);
        }
        return BenchRun.conclude(context, result, output.json);
    }

    private Settings settings() {
        if (file != null && file.toString().matches("(?i)https?:.*")) {
            throw new InputException("Give the server's address after --url.");
        }
        Settings settings = Settings.of(file);
        workload.applyTo(settings);
        own.applyTo(settings);
        if (dryRun && !settings.has(BenchKeys.URL)) {
            settings.unlessGiven(BenchKeys.URL, "--dry-run", "http://127.0.0.1:8000");
        }
        for (String ceiling : ceilings) {
            String[] metricAndTime = ceiling.split("[=:]", 2);
            String metric = metricAndTime[0].strip().toLowerCase(Locale.ROOT);
            Optional<Key<?>> key = BenchKeys.CEILINGS.find(metric);
            if (metricAndTime.length < 2 || key.isEmpty()) {
                throw new InputException("--ceiling must be one of %s with a time, such as ttft=500ms, not %s."
                        .formatted(String.join(", ", BenchKeys.CEILINGS.names()), Format.quoted(ceiling)));
            }
            settings.override(key.get(), "--ceiling " + metric, metricAndTime[1]);
        }
        return settings;
    }
}
