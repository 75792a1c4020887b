package dev.paceproof.cli.contest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.Workflows;
import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.Receipt;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.Advice;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.Stage;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.cli.client.Results;
import dev.paceproof.cli.client.ServerFlags;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.report.round.RoundPage;
import dev.paceproof.report.trial.TrialParts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "submit",
        description = "Commits to a patch, uploads it, and follows it until it has a verdict.",
        footer = {
            "%nExit status: 0 scored; 2 a wrong call or a refusal; 3 rejected or disqualified; 5 the server failed.",
            "%nExample:",
            "  paceproof submit my.patch --server https://contest.example --title 'Fused kernel'"
        })
public final class SubmitCommand implements Callable<Integer> {
    private static final int LOG_CHARS = 3000;

    private final Context context;

    @Parameters(paramLabel = "PATCH", arity = "0..1", description = "From git diff, git format-patch or diff -ruN.")
    private @Nullable Path patch;

    @Option(names = "--campaign", paramLabel = "ID", description = "Default: the server's one open campaign.")
    private @Nullable String campaign;

    @Option(names = "--key", paramLabel = "FILE", description = "Default: the one that `paceproof keygen` made.")
    private @Nullable Path keyFile;

    @Option(names = "--title", paramLabel = "TEXT", description = "Shown to everyone, unlike the patch.")
    private String title = "";

    @Option(
            names = "--proof",
            paramLabel = "TEXT",
            description = "Of your registration or payment, if the campaign asks for one. It counts once.")
    private String proof = "";

    @Option(names = "--no-wait", description = "Return once the patch is uploaded.")
    private boolean noWait;

    @Option(names = "--follow", paramLabel = "ID", description = "Follow an earlier submission, in place of a patch.")
    private @Nullable String followed;

    @Mixin
    private ServerFlags server;

    public SubmitCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        if ((patch == null) == (followed == null)) {
            throw new InputException("Name a patch to submit, or a submission to --follow.");
        }
        if (!proof.isEmpty() && !Commitment.isProof(proof.strip())) {
            throw new InputException("--proof must be one line of at most 4,096 ASCII characters.");
        }
        Client client = server.client(context, false);
        Path file = requireNonNullElse(keyFile, KeygenCommand.usualFile(context.home()));
        if (patch != null && !Files.exists(file)) {
            throw new InputException(
                    "There is no key at " + file + ". Run `paceproof keygen`, or name one with --key.");
        }
        SigningKey key = Files.exists(file) ? SigningKey.read(file) : null;
        SubmissionView submission = patch == null
                ? client.submission(requireNonNull(followed))
                : new Workflows(client)
                        .submit(
                                target(client),
                                requireNonNull(key),
                                TextFiles.bytes(patch, CampaignRules.MOST_PATCH_BYTES),
                                title,
                                proof.strip(),
                                this::keepReceipt);
        context.say("Submission " + submission.id() + ": " + client.url() + "/submissions/" + submission.id());
        if (!noWait) {
            submission = new Workflows(client).follow(submission, event -> context.say(line(event)), context::say);
        }
        if (key != null && key.publicKey().equals(submission.commitment().publicKey()) && submission.reason() != null) {
            explain(client, submission, key);
        }
        new Results(context, server.json, "submit").say(submission, outcome(submission));
        return submission.stage() == Stage.INFRA_FAILED ? 5 : submission.reason() != null ? 3 : 0;
    }

    private CampaignView target(Client client) throws InterruptedException {
        if (campaign != null) {
            return client.campaign(campaign);
        }
        List<CampaignView> open = new Workflows(client)
                .allCampaigns().stream()
                        .filter(each -> each.state() == CampaignState.OPEN)
                        .toList();
        if (open.size() != 1) {
            throw new InputException("The server has " + Format.counted(open.size(), "open campaign")
                    + ". Name one with --campaign; `paceproof campaign list` shows them.");
        }
        return open.getFirst();
    }

    private static String line(Event event) {
        return "%s  %-14s  %s"
                .formatted(event.at().truncatedTo(ChronoUnit.SECONDS), Json.word(event.stage()), event.sentence());
    }

    /** In a sentence or two. */
    public static String outcome(SubmissionView submission) {
        RoundResult.Standing standing = submission.standing();
        if (standing == null) {
            return Json.word(submission.stage())
                    + (submission.reason() == null ? "" : " (" + Json.word(submission.reason()) + ")") + ": "
                    + requireNonNullElse(
                            submission.sentence(), submission.stage().meaning());
        }
        boolean leads = requireNonNull(submission.events()).getLast().leads();
        return "scored: " + TrialParts.words(standing.verdict())
                + (standing.score() == null
                        ? ". " + submission.sentence() + " It has no score, and cannot lead."
                        : ", " + RoundPage.score(standing.score()) + " (" + RoundPage.interval(standing.scoreInterval())
                                + "). It " + (leads ? "took" : "did not take") + " the lead.");
    }

    private void keepReceipt(SubmissionView placed) {
        Receipt receipt = placed.receipt();
        // The id comes from the server, and is about to name a file.
        if (receipt == null || !receipt.submissionId().matches("[0-9a-f]{16}")) {
            return;
        }
        if (!receipt.verifies()
                || !receipt.patchHash().equals(placed.commitment().patchHash())) {
            context.say(
                    "warning: The server's receipt is not valid, so it would not prove your place in the log. Tell its operator.");
        }
        Path file = context.home().root().resolve("receipts/" + receipt.submissionId() + ".json");
        try {
            StateFiles.replace(file, Json.pretty(receipt));
            context.say("It is number " + receipt.position() + " in the campaign's log. The signed receipt is " + file
                    + ".");
        } catch (IOException e) {
            context.say("warning: The receipt could not be saved as " + file + ". --json prints it.");
        }
    }

    /** What only the submitter may read comes from the private log. */
    private void explain(Client client, SubmissionView submission, SigningKey key) throws InterruptedException {
        Reason reason = requireNonNull(submission.reason());
        if (Advice.hasLog(reason) && reason != Reason.INCORRECT) {
            try {
                String log = new String(
                        client.log(submission.id(), key, context.clock().instant()), UTF_8);
                context.say(log.substring(Math.max(0, log.length() - LOG_CHARS)));
            } catch (InputException _) {
                // In an older campaign the public sentence says it all, and there is no log.
            }
        }
        context.say(Advice.next(reason)
                + (reason == Reason.INCORRECT
                        ? " To read it: " + Advice.logCommand(submission.id(), client.url())
                        : ""));
    }
}
