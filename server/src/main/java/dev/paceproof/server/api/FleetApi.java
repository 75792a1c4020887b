package dev.paceproof.server.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.campaign.hosts.Fleet;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.server.http.Call;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.CampaignReader;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The routes of a server's fleet. */
public record FleetApi(@Nullable Fleet fleet, Home home) {
    private static final String JOB = "/api/jobs/{id}";

    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/api/fleet",
                        "Workers, queues and tasks. Progress and reasons are for the operator.",
                        FleetStatus.class,
                        this::status),
                Route.send(
                                HandlerType.POST,
                                "/api/jobs",
                                "Queues a job that --fleet has packed, for the class in the query parameter hardware. With dry_run=true it is only planned.",
                                byte[].class,
                                FleetTask.class,
                                this::send)
                        .forOperator(),
                Route.get(
                                JOB,
                                "One job, with its progress.",
                                FleetTask.class,
                                call -> present().job(call.id()))
                        .forOperator(),
                Route.get(
                                JOB + "/evidence",
                                "Its evidence, once its result has been recomputed from that.",
                                byte[].class,
                                call -> new Route.Download(
                                        "application/zip", "job.zip", present().outcome(call.id())))
                        .forOperator(),
                Route.send(
                                HandlerType.DELETE,
                                JOB,
                                "Cancels it.",
                                null,
                                FleetTask.class,
                                call -> present().cancel(call.id()))
                        .forOperator());
    }

    public FleetStatus status(Call call) {
        FleetStatus status = present().status();
        return call.access().isLocal(call.context()) ? status : status.forAnyone();
    }

    private FleetTask send(Call call) throws IOException, InterruptedException {
        Fleet present = present();
        String hardware;
        try {
            hardware = CampaignReader.fleetName(Value.ofFlag(
                    "hardware",
                    requireNonNullElse(call.context().queryParam("hardware"), CampaignRules.USUAL_HARDWARE)));
        } catch (InputException e) {
            throw new Refusal(Refusal.Code.BAD_REQUEST, requireNonNull(e.getMessage()));
        }
        return call.withArchive(
                home,
                parcel -> present.send(hardware, "true".equals(call.context().queryParam("dry_run")), parcel));
    }

    private Fleet present() {
        if (fleet == null) {
            throw new Refusal(
                    Refusal.Code.NOT_FOUND,
                    "This server has no fleet, and does all its work itself. `paceproof serve --temporal` gives it one.");
        }
        return fleet;
    }
}
