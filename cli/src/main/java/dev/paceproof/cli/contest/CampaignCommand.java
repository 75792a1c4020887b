package dev.paceproof.cli.contest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.ServerFailure;
import dev.paceproof.api.client.Workflows;
import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.CarryOverViews;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.cli.client.Drafts;
import dev.paceproof.cli.client.Results;
import dev.paceproof.cli.client.ServerFlags;
import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.page.TerminalText;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.CampaignReader;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "campaign",
        description = "Opens, runs and joins campaigns on a server.",
        synopsisSubcommandLabel = "COMMAND",
        footer =
                "%nExamples:%n  paceproof campaign open campaign.yaml%n  paceproof campaign fetch 3f2a9c41d07be655 --server https://contest.example")
public final class CampaignCommand {
    private record Listing(List<CampaignView> campaigns) {}

    private record Written(String path) {}

    private final Context context;

    public CampaignCommand(Context context) {
        this.context = context;
    }

    private Results results(ServerFlags server) {
        return new Results(context, server.json, "campaign");
    }

    @Command(
            description = "Makes a draft from a file.",
            footer = "%nExample:%n  paceproof campaign create campaign.yaml")
    int create(@Parameters(paramLabel = "FILE") Path file, @Mixin ServerFlags server)
            throws IOException, InterruptedException {
        CampaignView draft = Drafts.create(server.client(context, true), file, context.home());
        results(server).say(draft, "Made the draft " + draft.id() + ". Next: paceproof campaign open " + draft.id());
        return 0;
    }

    @Command(
            description = "Builds and checks the baseline, and freezes the manifest. Exits 3 if the baseline fails.",
            footer = "%nExample:%n  paceproof campaign open campaign.yaml")
    int open(@Parameters(paramLabel = "FILE|ID") String which, @Mixin ServerFlags server)
            throws IOException, InterruptedException {
        Client client = server.client(context, true);
        String id = which.matches("[0-9a-f]{16}")
                ? which
                : Drafts.create(client, Path.of(which), context.home()).id();
        context.say("Building and checking the baseline of " + id + ".");
        warnOfNoWorker(client, client.campaign(id).hardware());
        CampaignView campaign = new Workflows(client).open(id);
        boolean open = campaign.state() == CampaignState.OPEN;
        results(server)
                .show(
                        campaign,
                        List.of(
                                open
                                        ? new Part.Paragraph(
                                                "Campaign " + id + " is open: " + client.url() + "/campaigns/" + id)
                                        : new Part.Verbatim(
                                                "Campaign " + id + " cannot open",
                                                requireNonNullElse(campaign.problem(), "It was closed."))));
        return open ? 0 : 3;
    }

    private void warnOfNoWorker(Client client, String hardware) throws InterruptedException {
        try {
            FleetStatus fleet = client.fleet();
            Stream.of(Role.values())
                    .filter(role -> !fleet.serves(hardware, role))
                    .forEach(role -> context.say("warning: No worker serves " + Json.word(role) + " of the class "
                            + hardware + " now, so it waits."));
        } catch (InputException | ServerFailure _) {
            // The server has no fleet, or cannot see it just now. The opening needs neither answer.
        }
    }

    @Command(
            description = "Takes no more commitments. Earlier ones still settle.",
            footer = "%nExample:%n  paceproof campaign close 3f2a9c41d07be655")
    int close(@Parameters(paramLabel = "ID") String id, @Mixin ServerFlags server) throws InterruptedException {
        results(server).say(server.client(context, true).closeCampaign(id), "Campaign " + id + " is closed.");
        return 0;
    }

    @Command(description = "Lists the server's campaigns.", footer = "%nExample:%n  paceproof campaign list")
    int list(@Mixin ServerFlags server) throws InterruptedException {
        List<CampaignView> all = new Workflows(server.client(context, false)).allCampaigns();
        results(server)
                .show(
                        new Listing(all),
                        List.of(new Part.Table(
                                List.of("id", "name", "state", "leader"),
                                all.stream()
                                        .map(each -> List.of(
                                                each.id(),
                                                each.name(),
                                                Json.word(each.state()),
                                                requireNonNullElse(each.leaderId(), Format.ABSENT)))
                                        .toList(),
                                false)));
        return 0;
    }

    @Command(
            description = "Downloads a campaign's file, manifest and source, to rehearse at home.",
            footer = "%nExample:%n  paceproof campaign fetch 3f2a9c41d07be655 --out contest")
    int fetch(
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--out", paramLabel = "DIR", description = "A new folder. Default: campaign-ID.") @Nullable
                    Path out,
            @Mixin ServerFlags server)
            throws InterruptedException {
        Path file = new CampaignDownload(context, server.client(context, false))
                .into(
                        requireNonNullElse(out, Path.of("campaign-" + URLEncoder.encode(id, UTF_8)))
                                .toAbsolutePath(),
                        id);
        results(server)
                .show(
                        new Written(file.toString()),
                        List.of(new Part.Command(
                                "Edit " + file.resolveSibling("source") + ", save `git diff` as a patch, and rehearse",
                                "paceproof compare " + ShellWords.quote(file.toString()) + " --patch my.patch")));
        return 0;
    }

    @Command(
            description = "Puts a key on the allow-list.",
            footer = "%nExample:%n  paceproof campaign allow 3f2a9c41d07be655 ed25519:9d61…")
    int allow(@Mixin KeyFlags key, @Mixin ServerFlags server) throws InterruptedException {
        return setListed(KeyList.ALLOWED, key, server);
    }

    @Command(
            description = "Bans a key: what it has waiting is rejected, and it cannot lead.",
            footer = "%nExample:%n  paceproof campaign ban 3f2a9c41d07be655 ed25519:9d61…")
    int ban(@Mixin KeyFlags key, @Mixin ServerFlags server) throws InterruptedException {
        return setListed(KeyList.BANNED, key, server);
    }

    static final class KeyFlags {
        @Parameters(index = "0", paramLabel = "ID")
        String id;

        @Parameters(index = "1", paramLabel = "KEY", description = "As `paceproof keygen` prints it.")
        String key;

        @Option(names = "--remove", description = "Take it off that list.")
        boolean remove;
    }

    private int setListed(KeyList list, KeyFlags flags, ServerFlags server) throws InterruptedException {
        String key = CampaignReader.publicKey(Value.ofFlag("KEY", flags.key));
        results(server)
                .say(
                        server.client(context, true).setListed(flags.id, list, key, !flags.remove),
                        "The key is " + (flags.remove ? "no longer " : "") + Json.word(list) + ".");
        return 0;
    }

    @Command(
            name = "carry-over",
            description = "Enters a closed campaign's submissions into an open one.",
            footer =
                    "%nExample:%n  paceproof campaign carry-over NEW --from OLD --operator ops --reason 'New workload' \\%n    --evidence https://example.org/notes --dry-run")
    int carryOver(
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--from", paramLabel = "ID", required = true, description = "The closed campaign.")
                    String from,
            @Option(
                            names = "--submission",
                            paramLabel = "ID",
                            description = "Only this one. May be repeated. Default: all that were scored.")
                    @Nullable
                    List<String> submissions,
            @Option(names = "--operator", paramLabel = "NAME", required = true, description = "Who does it.")
                    String operator,
            @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why.") String reason,
            @Option(names = "--evidence", paramLabel = "LINK", required = true, description = "Where that is set out.")
                    String evidence,
            @Option(names = "--dry-run", description = "Say what would happen, and change nothing.") boolean dryRun,
            @Mixin ServerFlags server)
            throws InterruptedException {
        CarryOverViews.Outcome outcome = server.client(context, true)
                .carryOver(id, new CarryOverViews.Request(from, submissions, operator, reason, evidence, dryRun));
        results(server)
                .show(
                        outcome,
                        List.of(new Part.Table(
                                List.of("from", dryRun ? "would be carried" : "carried", "as", "note"),
                                outcome.items().stream()
                                        .map(item -> List.of(
                                                item.sourceSubmissionId(),
                                                item.carried() ? "yes" : "no",
                                                requireNonNullElse(item.submissionId(), Format.ABSENT),
                                                requireNonNullElse(item.note(), "")))
                                        .toList(),
                                false)));
        return 0;
    }

    @Command(
            description = "Prints a submission's private logs, or its patch: your own, or any as the operator.",
            footer = "%nExample:%n  paceproof campaign log 81c07e5a2b9d4f36")
    int log(
            @Parameters(paramLabel = "SUBMISSION") String id,
            @Option(names = "--patch", description = "The patch, in place of the logs.") boolean patch,
            @Option(
                            names = "--key",
                            paramLabel = "FILE",
                            description = "Default: the one that `paceproof keygen` made.")
                    @Nullable
                    Path keyFile,
            @Mixin ServerFlags server)
            throws InterruptedException {
        Path file = requireNonNullElse(keyFile, KeygenCommand.usualFile(context.home()));
        SigningKey key = keyFile != null || Files.exists(file) ? SigningKey.read(file) : null;
        Client client = server.client(context, true);
        Instant now = context.clock().instant();
        byte[] content = patch ? client.patch(id, key, now) : client.log(id, key, now);
        context.out()
                .writeBytes(
                        patch && !context.interactive()
                                ? content
                                : TerminalText.safe(new String(content, UTF_8)).getBytes(UTF_8));
        return 0;
    }
}
