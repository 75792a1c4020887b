package dev.paceproof.server.pages;

import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.TrialParts;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Workers, queues, and what is running. */
record FleetPage(Tables tables, FleetStatus status) {
    static String absent() {
        return Html.page(
                "Fleet",
                false,
                List.of(h1("One machine"), p("This server builds and measures on its own host, and has no workers.")));
    }

    String render() {
        long aside = status.workers().stream()
                .filter(each -> each.state() == FleetStatus.Worker.State.SET_ASIDE)
                .count();
        long silent = status.workers().stream()
                .filter(each -> each.state() == FleetStatus.Worker.State.SILENT)
                .count();
        int running =
                status.queues().stream().mapToInt(FleetStatus.Queue::running).sum();
        return Html.page(
                "Fleet",
                true,
                List.of(
                        h1("The fleet"),
                        HtmlRenderer.render(new Part.Tiles(List.of(
                                new Part.Tile(
                                        "Workers",
                                        Long.toString(status.workers().size() - aside - silent),
                                        aside + " set aside, " + silent + " silent"),
                                new Part.Tile("Running", Integer.toString(running), "one task a worker"),
                                new Part.Tile(
                                        "Queued",
                                        Integer.toString(status.tasks().size() - running),
                                        "waiting for a worker")))),
                        Html.parts(List.of(new Part.Notes(
                                "warning",
                                Page.Tone.WARNING,
                                status.queues().stream()
                                        .filter(queue -> queue.waiting() > 0 && queue.workers() == 0)
                                        .map(queue -> "No worker serves the " + Json.word(queue.role())
                                                + " of the class " + queue.hardware() + ".")
                                        .toList()))),
                        grid(
                                "Tasks",
                                List.of("task", "class", "state", "worker", "sent", "now"),
                                status.tasks().stream().map(this::row)),
                        grid(
                                "Workers",
                                List.of("worker", "class", "serves", "state", "last heard", "why"),
                                status.workers().stream().map(FleetPage::row)),
                        grid(
                                "Queues",
                                List.of("class", "work", "queued", "running", "workers"),
                                status.queues().stream()
                                        .map(queue -> Stream.of(
                                                        queue.hardware(),
                                                        Json.word(queue.role()),
                                                        queue.waiting(),
                                                        queue.running(),
                                                        queue.workers())
                                                .<DomContent>map(cell -> text(cell.toString()))
                                                .toList()))));
    }

    private static DomContent grid(String name, List<String> columns, Stream<List<DomContent>> rows) {
        return section(h2(name), Html.grid(name, columns, rows.toList())).withId(name.toLowerCase(Locale.ROOT));
    }

    private List<DomContent> row(FleetTask task) {
        return List.of(
                text(Html.named(tables, task.title())),
                span(task.hardware()).withClass("whole"),
                Html.badge(
                        Json.word(task.state()) + (task.attempt() > 1 ? ", try " + task.attempt() : ""),
                        task.state() == FleetTask.State.RUNNING ? Page.Tone.GOOD : Page.Tone.NEUTRAL),
                span(requireNonNullElse(task.worker(), Format.ABSENT)).withClass("whole"),
                Html.when(task.sentAt()),
                text(Html.named(
                        tables, task.progress() != null ? task.progress().doing() : task.problem())));
    }

    private static List<DomContent> row(FleetStatus.Worker worker) {
        return List.of(
                span(worker.name()).withClass("whole"),
                span(worker.hardware()).withClass("whole"),
                text(worker.roles().stream().map(Json::word).collect(joining(", "))),
                Html.badge(
                        TrialParts.words(worker.state()),
                        switch (worker.state()) {
                            case IDLE -> Page.Tone.NEUTRAL;
                            case BUSY -> Page.Tone.GOOD;
                            case SET_ASIDE -> Page.Tone.BAD;
                            case SILENT -> Page.Tone.WARNING;
                        }),
                Html.when(worker.lastSeen()),
                text(requireNonNullElse(worker.reason(), "").lines().findFirst().orElse("")));
    }
}
