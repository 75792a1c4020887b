package dev.paceproof.server.pages;

import static j2html.TagCreator.a;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.report.page.Page;
import dev.paceproof.server.api.FleetApi;
import dev.paceproof.server.http.Call;
import dev.paceproof.server.http.LocalRuns;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The dashboard, by path. */
public record Pages(Storage storage, SigningKey key, LocalRuns runs, FleetApi fleet) {
    public Map<String, Function<Call, String>> byPath() {
        return Map.of(
                "/",
                call -> read(tables -> new CampaignPages(tables, storage, key, call).all()),
                "/campaigns/{id}",
                call -> read(tables -> new CampaignPages(tables, storage, key, call).one()),
                "/submissions/{id}",
                call -> read(tables -> new SubmissionPage(tables, call).render()),
                "/rounds/{id}",
                call -> read(
                        tables -> new RoundPages(tables, storage, call.id()).round(call.serverUrl(), key.publicKey())),
                "/rounds/{id}/entries/{entry}",
                call -> read(tables -> new RoundPages(tables, storage, call.id())
                        .entry(call.context().pathParam("entry"))),
                "/fleet",
                this::fleet,
                "/runs",
                this::localRuns,
                "/runs/{id}",
                this::localRun);
    }

    private String read(Function<Tables, String> page) {
        return storage.database().read(page);
    }

    private String fleet(Call call) {
        if (fleet.fleet() == null) {
            return FleetPage.absent();
        }
        FleetStatus status = fleet.status(call);
        return read(tables -> new FleetPage(tables, status).render());
    }

    private String localRuns(Call call) {
        call.access().requireLocal(call.context());
        return Html.page(
                "Local runs",
                true,
                List.of(
                        h1("On this machine"),
                        Html.list(
                                "Local runs",
                                "runs",
                                List.of("run", "kind", "outcome", "started"),
                                runs.list(call.page("runs", 20))
                                        .map(run -> List.of(
                                                a(run.name()).withHref("/runs/" + run.id()),
                                                text(run.kind()),
                                                text(run.outcome()),
                                                Html.when(run.createdAt()))))));
    }

    private String localRun(Call call) {
        call.access().requireLocal(call.context());
        Page report = runs.report(call.id()).orElseThrow(() -> Refusal.notFound("run"));
        List<DomContent> content = List.of(
                Html.heading(
                        a("Local runs").withHref("/runs"), report.title(), Html.badge(report.badge(), report.tone())),
                p(report.headline()).withClass("headline"),
                Html.parts(report.summary()),
                Html.parts(report.details()));
        return Html.page(report.title(), report.badge().equals("unfinished"), content);
    }
}
