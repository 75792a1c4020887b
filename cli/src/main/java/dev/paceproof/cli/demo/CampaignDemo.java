package dev.paceproof.cli.demo;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.Workflows;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.cli.client.Drafts;
import dev.paceproof.cli.contest.RunningServer;
import dev.paceproof.cli.contest.ServerBackends;
import dev.paceproof.cli.contest.SubmitCommand;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.server.Dashboard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs an example's contest on a live server. */
public final class CampaignDemo {
    private record Entry(String patch, String expected, String found, SubmissionView submission) {}

    private record Result(
            int format,
            String kind,
            String runDir,
            boolean passed,
            String url,
            String campaignId,
            List<Entry> submissions) {}

    private final Context context;

    private final ExampleCampaign example;

    CampaignDemo(Context context, ExampleCampaign example) {
        this.context = context;
        this.example = example;
    }

    /** Writes the small example, with its source as a git repository, and gives the campaign's file. */
    public static Path write(Path folder) throws IOException, InterruptedException {
        return ExampleCampaign.SMALL.write(folder);
    }

    int run(int port, boolean unsandboxedAllowed, boolean json, boolean stay) throws IOException, InterruptedException {
        for (String program : example.programs) {
            if (Programs.onPath(program).isEmpty()) {
                throw new InputException(
                        "The example engine needs " + program + ". Install it (Debian: apt install gcc make git).");
            }
        }
        try (RunningServer serving = new RunningServer(
                context,
                new Dashboard.Options("127.0.0.1", port, RunningServer.DEFAULT_RATE),
                ServerBackends.oneMachine(null, unsandboxedAllowed))) {
            Path file =
                    example.write(context.home().root().resolve("demo/examples").resolve(example.folder));
            Client operator = new Client(
                    serving.url().toString(),
                    Files.readString(Installation.tokenFile(context.home())).strip());
            context.say("$ paceproof campaign open " + ShellWords.quote(file.toString()));
            CampaignView campaign = new Workflows(operator)
                    .open(Drafts.create(operator, file, context.home()).id());
            if (campaign.state() != CampaignState.OPEN) {
                return 1;
            }
            String url = serving.url() + "/campaigns/" + campaign.id();
            context.say("Watch it live: " + url);
            List<Entry> entries = contest(new Client(serving.url().toString(), ""), campaign, file);
            Result result = new Result(
                    RunHeader.FORMAT,
                    "demo",
                    Installation.folder(context.home()).toString(),
                    entries.stream().allMatch(each -> each.found().equals(each.expected())),
                    url,
                    campaign.id(),
                    entries);
            context.show(json, result, () -> page(result));
            if (stay) {
                context.say("\nThe dashboard stays open at " + url
                        + ". Ctrl-C ends it, and `paceproof serve` brings it back.");
                serving.awaitStop();
            }
            return result.passed() ? 0 : 1;
        }
    }

    private List<Entry> contest(Client client, CampaignView campaign, Path file)
            throws IOException, InterruptedException {
        List<SubmissionView> sent = new ArrayList<>();
        for (ExampleCampaign.Plan plan : example.plans()) {
            Path patch = file.resolveSibling("patches/" + plan.patch() + ".patch");
            context.say("$ paceproof submit " + ShellWords.quote(patch.toString()));
            sent.add(new Workflows(client)
                    .submit(campaign, SigningKey.generate(), Files.readAllBytes(patch), plan.title()));
        }
        List<Entry> entries = new ArrayList<>();
        for (ExampleCampaign.Plan plan : example.plans()) {
            SubmissionView settled = new Workflows(client).follow(sent.get(entries.size()), _ -> {});
            boolean leads = settled.id().equals(client.campaign(campaign.id()).leaderId());
            entries.add(new Entry(
                    plan.patch(),
                    plan.expected(),
                    leads ? "leads" : Json.word(settled.reason() != null ? settled.reason() : settled.stage()),
                    settled));
        }
        return entries;
    }

    private static Page page(Result result) {
        return new Page(
                "demo",
                "campaign demo",
                result.passed() ? Page.Tone.GOOD : Page.Tone.BAD,
                result.passed()
                        ? "Every patch ended as expected."
                        : "A patch did not end as expected. The round needs an idle machine: see `paceproof doctor`.",
                result.submissions().stream()
                        .<Part>map(each -> new Part.Notes(
                                each.patch(),
                                each.found().equals(each.expected()) ? Page.Tone.GOOD : Page.Tone.BAD,
                                List.of(SubmitCommand.outcome(each.submission()))))
                        .toList(),
                List.of());
    }
}
