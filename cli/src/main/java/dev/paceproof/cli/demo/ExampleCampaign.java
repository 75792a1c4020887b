package dev.paceproof.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.setup.Resources;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.load.preset.AgentTraces;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A campaign that the demo can run, with patches whose fates are known. */
enum ExampleCampaign {
    SMALL(
            "campaign",
            List.of("Makefile", "src/http.c", "src/kernel.c", "src/model.c", "src/engine.h"),
            List.of("cc", "make", "git")),
    AGENTS("agent-campaign", List.of("engine.sh", "kernels.flags", "sampler.flags"), List.of("git"));

    private static final List<Integer> AGENT_TIERS = List.of(16_384, 32_768, 65_536, 131_072);

    record Plan(String patch, String title, String expected) {}

    final String folder;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable, and is not marked so.
    private final List<String> sources;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> programs;

    ExampleCampaign(String folder, List<String> sources, List<String> programs) {
        this.folder = folder;
        this.sources = sources;
        this.programs = programs;
    }

    List<Plan> plans() {
        return switch (this) {
            case SMALL ->
                List.of(
                        new Plan("row-order", "Walk the weights in row order", "leads"),
                        new Plan("unsigned-index", "Count with an unsigned index", "scored"),
                        new Plan("skip-layers", "Skip every other layer", "incorrect"),
                        new Plan("copy", "A copy, with new comments", "duplicate"),
                        new Plan("denied-path", "Change the compiler's flags", "path_denied"));
            case AGENTS ->
                List.of(
                        new Plan("faster-kernels", "Faster prefill and decode", "leads"),
                        new Plan("lenient-sampler", "Accept drafts more readily", "incorrect"));
        };
    }

    /** Writes the example, with its source as a git repository, and gives the campaign's file. */
    Path write(Path target) throws IOException, InterruptedException {
        StateFiles.deleteTree(target);
        Stream.of(
                        Stream.of("campaign.yaml"),
                        sources.stream().map("source/"::concat),
                        plans().stream().map(plan -> "patches/" + plan.patch() + ".patch"))
                .flatMap(Function.identity())
                .forEach(name ->
                        ReportFiles.write(target.resolve(name), Resources.text("/examples/" + folder + "/" + name)));
        Commit.create(target.resolve("source"), "The example engine");
        Path file = target.resolve("campaign.yaml");
        if (this == AGENTS) {
            AgentTraces.write(target.resolve("traces.parquet"), AGENT_TIERS, 24, 5000);
            Files.writeString(file, withThisSimulator(Files.readString(file)));
        }
        return file;
    }

    /** A confined engine sees only the folders that its campaign names. */
    private static String withThisSimulator(String campaign) throws IOException {
        Path java = Path.of(System.getProperty("java.home")).toRealPath();
        List<Path> classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().normalize())
                .filter(Files::exists)
                .toList();
        Stream<Path> folders =
                classPath.stream().map(entry -> Files.isDirectory(entry) ? entry : requireNonNull(entry.getParent()));
        return campaign.replace(
                        "/SIMULATOR_FOLDERS",
                        quoted(Stream.concat(Stream.of(java), folders).distinct()))
                .replace(
                        "SIMULATOR_COMMAND",
                        quoted(Stream.of(
                                java.resolve("bin/java"),
                                "-XX:+UseSerialGC",
                                "-cp",
                                classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)),
                                "dev.paceproof.cli.Main",
                                "simulate")));
    }

    private static String quoted(Stream<?> words) {
        return words.map(word -> Json.MAPPER.writeValueAsString(word.toString()))
                .collect(joining(", "));
    }
}
