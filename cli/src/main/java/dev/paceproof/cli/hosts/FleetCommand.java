package dev.paceproof.cli.hosts;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.cli.client.Results;
import dev.paceproof.cli.client.ServerFlags;
import dev.paceproof.cli.jobs.SentJob;
import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.TrialParts;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fleet",
        description = "Shows a server's fleet, and follows or cancels a job that --fleet sent.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  paceproof fleet status")
public final class FleetCommand {
    private final Context context;

    public FleetCommand(Context context) {
        this.context = context;
    }

    @Command(
            description = "Lists workers, queues and tasks.",
            footer = "%nExample:%n  paceproof fleet status --server https://contest.example")
    int status(@Mixin ServerFlags server) throws InterruptedException {
        FleetStatus status = server.client(context, true).fleet();
        new Results(context, server.json, "fleet")
                .show(
                        status,
                        List.of(
                                table(
                                        List.of("worker", "class", "state", "why"),
                                        status.workers().stream()
                                                .map(each -> List.of(
                                                        each.name(),
                                                        each.hardware(),
                                                        TrialParts.words(each.state()),
                                                        requireNonNullElse(each.reason(), "")
                                                                .lines()
                                                                .findFirst()
                                                                .orElse("")))),
                                table(
                                        List.of("class", "work", "queued", "running", "workers"),
                                        status.queues().stream()
                                                .map(each -> Stream.of(
                                                                each.hardware(),
                                                                Json.word(each.role()),
                                                                each.waiting(),
                                                                each.running(),
                                                                each.workers())
                                                        .map(String::valueOf)
                                                        .toList())),
                                table(
                                        List.of("task", "what", "state", "worker"),
                                        status.tasks().stream()
                                                .map(each -> List.of(
                                                        each.id(),
                                                        each.title(),
                                                        Json.word(each.state()),
                                                        requireNonNullElse(each.worker(), Format.ABSENT))))));
        return 0;
    }

    private static Part table(List<String> header, Stream<List<String>> rows) {
        List<List<String>> all = rows.toList();
        return all.isEmpty()
                ? new Part.Paragraph("There is no " + header.getFirst() + ".")
                : new Part.Table(header, all, false);
    }

    @Command(
            description = "Follows a job to its end, brings its evidence back, and exits as the job does.",
            footer = "%nExample:%n  paceproof fleet fetch job-3f2a9c41d07be655 --out ./evidence")
    int fetch(
            @Parameters(paramLabel = "JOB") String id,
            @Option(
                            names = "--out",
                            paramLabel = "DIR",
                            description = "The evidence folder. Default: a new one under PACEPROOF_HOME.")
                    @Nullable
                    Path out,
            @Mixin ServerFlags server)
            throws InterruptedException {
        return new SentJob(context, server.client(context, true), out, server.json).fetch(id);
    }

    @Command(description = "Stops a job.", footer = "%nExample:%n  paceproof fleet cancel job-3f2a9c41d07be655")
    int cancel(@Parameters(paramLabel = "JOB") String id, @Mixin ServerFlags server) throws InterruptedException {
        FleetTask job = server.client(context, true).cancelJob(id);
        new Results(context, server.json, "fleet").say(job, job.id() + " is " + Json.word(job.state()) + ".");
        return 0;
    }
}
