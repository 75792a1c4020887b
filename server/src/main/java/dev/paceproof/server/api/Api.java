package dev.paceproof.server.api;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.Receipt;
import dev.paceproof.api.signing.RewardWeights;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.CarryOverViews;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Keys;
import dev.paceproof.api.views.Lead;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.RoundView;
import dev.paceproof.api.views.RunView;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.intake.CarryOver;
import dev.paceproof.campaign.intake.Intake;
import dev.paceproof.campaign.intake.Operator;
import dev.paceproof.campaign.intake.Waiting;
import dev.paceproof.campaign.manifest.Bundle;
import dev.paceproof.campaign.signing.CampaignWeights;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.server.http.Call;
import dev.paceproof.server.http.LocalRuns;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every route under {@code /api}. */
public record Api(Storage storage, SigningKey key, Hooks hooks, LocalRuns runs) {
    private static final String CAMPAIGN = "/api/campaigns/{id}";
    private static final String SUBMISSION = "/api/submissions/{id}";
    private static final String ZIP = "application/zip";

    public List<Route> routes() {
        return Stream.of(campaigns(), operator(), submissions(), rounds())
                .flatMap(List::stream)
                .toList();
    }

    private <T> T read(Function<Tables, T> query) {
        return storage.database().read(query);
    }

    private Campaign campaign(Call call) {
        return read(tables -> tables.campaigns().get(call.id()));
    }

    private <T> T within(Call call, BiFunction<Tables, String, T> query) {
        return read(
                tables -> query.apply(tables, tables.campaigns().get(call.id()).id()));
    }

    private List<Route> campaigns() {
        return List.of(
                Route.list(
                        "/api/campaigns",
                        "Campaigns, newest first.",
                        CampaignView.class,
                        call -> read(tables -> tables.campaigns().list(call.page()))
                                .map(each -> Views.of(each, call.byOperator()))),
                Route.get(
                        CAMPAIGN,
                        "One campaign.",
                        CampaignView.class,
                        call -> Views.of(campaign(call), call.byOperator())),
                Route.get(
                        CAMPAIGN + "/manifest",
                        "The frozen manifest, whose SHA-256 is the manifest hash.",
                        byte[].class,
                        call -> download(
                                "application/json",
                                Bundle.MANIFEST,
                                campaign(call).manifestHash())),
                Route.get(
                        CAMPAIGN + "/bundle",
                        "The campaign's file, source, suites and dataset.",
                        byte[].class,
                        call -> download(
                                ZIP,
                                "campaign.zip",
                                Optional.of(campaign(call))
                                        .filter(each -> each.manifestHash() != null)
                                        .map(Campaign::bundle)
                                        .orElse(null))),
                Route.list(
                        CAMPAIGN + "/leaderboard",
                        "Scored submissions, best first. The leader is the campaign's leader_id.",
                        SubmissionView.class,
                        call -> within(
                                        call,
                                        (tables, id) -> tables.submissions().ranked(id, call.page()))
                                .map(Views::listed)),
                Route.get(
                        CAMPAIGN + "/weights",
                        "The reward weights by key, signed, for paceproof verify.",
                        RewardWeights.class,
                        call -> read(tables ->
                                CampaignWeights.now(tables, tables.campaigns().get(call.id()), key))),
                Route.list(
                        CAMPAIGN + "/leaders",
                        "Each change of leader, newest first.",
                        Lead.class,
                        call -> within(call, (tables, id) -> tables.campaigns().leaders(id, call.page()))),
                Route.list(
                        "/api/runs",
                        "Runs made on this machine. From elsewhere it needs the token. The query parameters q, kind and outcome narrow the list.",
                        RunView.class,
                        call -> {
                            call.access().requireLocal(call.context());
                            return runs.list(call, call.page());
                        }));
    }

    private List<Route> operator() {
        Operator operator = new Operator(storage);
        List<Route> routes = new ArrayList<>(List.of(
                Route.send(
                        HandlerType.POST,
                        "/api/campaigns",
                        "Makes a draft from a bundle. Each query parameter weights is a path on the server's host.",
                        byte[].class,
                        CampaignView.class,
                        call -> call.withArchive(
                                storage.home(),
                                bundle -> Views.of(
                                        operator.create(bundle, call.context().queryParams("weights")), true))),
                Route.send(
                        HandlerType.POST,
                        CAMPAIGN + "/open",
                        "Starts to open a draft. Poll it until opening is false.",
                        null,
                        CampaignView.class,
                        call -> Views.of(operator.open(call.id()), true)),
                Route.send(
                        HandlerType.POST,
                        CAMPAIGN + "/close",
                        "Closes it to new commitments.",
                        null,
                        CampaignView.class,
                        call -> Views.of(operator.close(call.id()), true)),
                Route.send(
                        HandlerType.POST,
                        CAMPAIGN + "/carry-over",
                        "Enters a closed campaign's submissions.",
                        CarryOverViews.Request.class,
                        CarryOverViews.Outcome.class,
                        call -> new CarryOver(storage).run(call.id(), call.json(CarryOverViews.Request.class))),
                Route.get(CAMPAIGN + "/keys", "The allow-list and the bans.", Keys.class, this::keys)));
        for (KeyList list : KeyList.values()) {
            for (HandlerType method : List.of(HandlerType.PUT, HandlerType.DELETE)) {
                boolean listed = method.equals(HandlerType.PUT);
                routes.add(Route.send(
                        method,
                        CAMPAIGN + "/" + Json.word(list) + "/{key}",
                        listed ? "Puts a key on that list." : "Takes a key off that list.",
                        null,
                        Keys.class,
                        call -> {
                            operator.setListed(call.id(), list, call.context().pathParam("key"), listed);
                            return keys(call);
                        }));
            }
        }
        return routes.stream().map(Route::forOperator).toList();
    }

    private Keys keys(Call call) {
        return within(
                call,
                (tables, id) -> new Keys(
                        tables.campaigns().listed(id, KeyList.ALLOWED),
                        tables.campaigns().listed(id, KeyList.BANNED)));
    }

    private List<Route> submissions() {
        Intake intake = new Intake(storage, hooks);
        return List.of(
                Route.list(
                        CAMPAIGN + "/submissions",
                        "The campaign's log, newest first.",
                        SubmissionView.class,
                        call -> within(
                                        call,
                                        (tables, id) -> tables.submissions().list(id, call.page()))
                                .map(Views::listed)),
                Route.send(
                        HandlerType.POST,
                        CAMPAIGN + "/submissions",
                        "Commits to a patch's hash. Sending it again gives the same submission. A proof for its admission goes in the header Paceproof-Proof.",
                        Commitment.class,
                        SubmissionView.class,
                        call -> withEvents(intake.commit(
                                        call.id(),
                                        call.json(Commitment.class),
                                        requireNonNullElse(call.context().header(Commitment.PROOF_HEADER), ""))
                                .id())),
                Route.get(
                        SUBMISSION,
                        "One submission, with its events.",
                        SubmissionView.class,
                        call -> withEvents(call.id())),
                Route.send(
                        HandlerType.PUT,
                        SUBMISSION + "/patch",
                        "Uploads the patch, signed in the header Paceproof-Signature.",
                        byte[].class,
                        SubmissionView.class,
                        call -> withEvents(intake.upload(
                                        call.id(), call::save, call.context().header(Commitment.SIGNATURE_HEADER))
                                .id())),
                Route.get(
                        SUBMISSION + "/patch",
                        "The patch: for the operator, for the submitter, or once revealed.",
                        byte[].class,
                        call -> guarded(call, ".patch", Submission::patch)),
                Route.get(
                        SUBMISSION + "/log",
                        "Its build's and its engine's logs, which are as private as the patch.",
                        byte[].class,
                        call -> guarded(call, ".log", Submission::log)));
    }

    /** The events are cut to the row's count, since the submission may move between the two reads. */
    private SubmissionView withEvents(String id) {
        return read(tables -> {
            Submission submission = tables.submissions().get(id);
            return Views.of(
                    submission,
                    tables.submissions().events(id).subList(0, submission.events()),
                    Waiting.of(tables, submission).orElse(null),
                    Receipt.sign(
                            key,
                            submission.campaignId(),
                            id,
                            submission.position(),
                            submission.logHash(),
                            submission.commitment(),
                            submission.committedAt()));
        });
    }

    private Route.Download guarded(Call call, String ending, Function<Submission, @Nullable String> blob)
            throws IOException {
        Submission submission = read(tables -> tables.submissions().get(call.id()));
        call.access()
                .requireReader(
                        call.context(), read(tables -> tables.campaigns().get(submission.campaignId())), submission);
        return download("text/plain; charset=utf-8", submission.id() + ending, blob.apply(submission));
    }

    private List<Route> rounds() {
        return List.of(
                Route.list(
                        CAMPAIGN + "/rounds",
                        "Its rounds, newest first.",
                        RoundView.class,
                        call -> within(call, (tables, id) -> tables.rounds().list(id, call.page()))
                                .map(each -> Views.of(each, null))),
                Route.get("/api/rounds/{id}", "One round, with its result.", RoundView.class, call -> {
                    RoundRow round = read(tables -> tables.rounds().get(call.id()));
                    return Views.of(
                            round,
                            round.result() == null
                                    ? null
                                    : Json.MAPPER.readTree(storage.blobs().get(round.result())));
                }),
                Route.get(
                        "/api/rounds/{id}/evidence",
                        "Its signed evidence, for paceproof verify.",
                        byte[].class,
                        call -> {
                            RoundRow round = read(tables -> tables.rounds().get(call.id()));
                            return download(ZIP, "round-" + round.id() + ".zip", round.evidence());
                        }));
    }

    private Route.Download download(String type, String name, @Nullable String blob) throws IOException {
        if (blob == null) {
            throw new Refusal(Refusal.Code.NOT_FOUND, "There is no " + name + ": the step that makes it has not run.");
        }
        return new Route.Download(type, name, storage.blobs().open(blob));
    }
}
