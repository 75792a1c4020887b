package dev.paceproof.server.pages;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.server.api.FleetApi;
import dev.paceproof.server.http.Call;
import dev.paceproof.server.http.LocalRuns;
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
                call -> new RunPages(runs, call).all(),
                "/runs/{id}",
                call -> new RunPages(runs, call).one());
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
}
