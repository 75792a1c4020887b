package dev.paceproof.server.pages;

import static j2html.TagCreator.a;
import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.option;
import static j2html.TagCreator.p;
import static j2html.TagCreator.select;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.RunView;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.report.page.Page;
import dev.paceproof.server.http.Call;
import dev.paceproof.server.http.LocalRuns;
import j2html.tags.DomContent;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The runs that were made on this machine, and the report of one. */
record RunPages(LocalRuns runs, Call call) {
    RunPages {
        call.access().requireLocal(call.context());
    }

    String all() {
        List<RunView> all = runs.all();
        String query = Stream.of("q", "kind", "outcome")
                .map(name -> name + "=" + URLEncoder.encode(call.parameter(name), UTF_8) + "&")
                .collect(Collectors.joining());
        return Html.page(
                "Local runs",
                true,
                List.of(
                        h1("On this machine"),
                        form(
                                        label(
                                                text("Name or id"),
                                                input().withType("search")
                                                        .withName("q")
                                                        .withValue(call.parameter("q"))),
                                        choice("kind", all.stream().map(RunView::kind)),
                                        choice("outcome", all.stream().map(RunView::outcomeWord)),
                                        button("Search"))
                                .withClass("search"),
                        Html.list(
                                "Local runs",
                                query,
                                "runs",
                                List.of("run", "outcome", "kind", "id", "started"),
                                runs.list(call, call.page("runs", 20))
                                        .map(run -> List.of(
                                                a(run.name()).withHref("/runs/" + run.id()),
                                                text(run.outcome()),
                                                text(run.kind()),
                                                code(run.id()).withClass("whole"),
                                                Html.when(run.createdAt()))))));
    }

    private DomContent choice(String name, Stream<String> values) {
        return label(
                span(name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1)),
                select(
                                option("any").withValue(""),
                                each(
                                        values.distinct().sorted().toList(),
                                        value -> option(value).withCondSelected(value.equals(call.parameter(name)))))
                        .withName(name));
    }

    String one() {
        Page report = runs.report(call.id()).orElseThrow(() -> Refusal.notFound("run"));
        return Html.page(
                report.title(),
                report.badge().matches("running|unfinished"),
                List.of(
                        Html.heading(
                                a("Local runs").withHref("/runs"),
                                report.title(),
                                Html.badge(report.badge(), report.tone())),
                        p(report.headline()).withClass("headline"),
                        HtmlRenderer.facts(report),
                        Html.parts(report.summary()),
                        Html.parts(report.details())));
    }
}
