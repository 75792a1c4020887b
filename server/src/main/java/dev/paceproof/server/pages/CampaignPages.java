package dev.paceproof.server.pages;

import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.text;

import dev.paceproof.api.signing.RewardWeights;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.signing.CampaignWeights;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.round.RoundPage;
import dev.paceproof.report.trial.TrialParts;
import dev.paceproof.server.http.Call;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The list of campaigns, and one campaign. */
record CampaignPages(Tables tables, Storage storage, SigningKey key, Call call) {
    private static final int ROWS = 20;
    private static final int ROUNDS_IN_CHART = 200;

    String all() {
        Slice<Campaign> campaigns = tables.campaigns().list(call.page("campaigns", ROWS));
        return Html.page(
                "Campaigns",
                true,
                List.of(
                        h1("Contests of patches"),
                        Html.list(
                                "Campaigns",
                                "campaigns",
                                List.of("campaign", "state", "submissions", "leader", "its score", "made"),
                                campaigns.map(campaign -> {
                                    Optional<Submission> leader = leader(campaign);
                                    return List.of(
                                            Html.to(campaign),
                                            badge(campaign),
                                            text(Format.count((long) tables.submissions()
                                                    .list(campaign.id(), new Slice.Request(0, 1))
                                                    .total())),
                                            leader.map(Html::to).orElse(text(Format.ABSENT)),
                                            text(RoundPage.score(score(leader))),
                                            Html.when(campaign.createdAt()));
                                })),
                        p("A campaign is a contest to make one engine faster without changing its answers. Its page says how to enter.")
                                .withClass("soft")));
    }

    private Optional<Submission> leader(Campaign campaign) {
        return Optional.ofNullable(campaign.leaderId()).map(tables.submissions()::get);
    }

    private static @Nullable Double score(Optional<Submission> submission) {
        return submission
                .map(Submission::standing)
                .map(RoundResult.Standing::score)
                .orElse(null);
    }

    private static DomContent badge(Campaign campaign) {
        return Html.badge(
                campaign.opening()
                        ? "opening"
                        : campaign.problem() != null && campaign.state() == CampaignState.DRAFT
                                ? "failed to open"
                                : Json.word(campaign.state()),
                campaign.state() == CampaignState.OPEN ? Page.Tone.GOOD : Page.Tone.NEUTRAL);
    }

    String one() {
        Campaign campaign = tables.campaigns().get(call.id());
        Optional<Submission> leader = leader(campaign);
        Slice<Submission> log = tables.submissions().list(campaign.id(), call.page("submissions", ROWS));
        Slice<RoundRow> rounds = tables.rounds().list(campaign.id(), call.page("rounds", ROWS));
        CampaignRulesParts rules = CampaignRulesParts.of(storage, campaign);
        return Html.page(
                campaign.name(),
                true,
                List.of(
                        Html.heading(a("Campaigns").withHref("/"), campaign.name(), badge(campaign)),
                        HtmlRenderer.render(new Part.Tiles(List.of(
                                new Part.Tile(
                                        "Leader's score",
                                        RoundPage.score(score(leader)),
                                        leader.map(Html::name).orElseGet(() -> vacancy(campaign))),
                                new Part.Tile(
                                        "Submissions",
                                        Format.count((long) log.total()),
                                        tables.submissions().count(campaign.id(), Stage.BENCH_QUEUED)
                                                + " queued for a round"),
                                new Part.Tile(
                                        "Rounds",
                                        Format.count((long) rounds.total()),
                                        "up to "
                                                + Format.counted(
                                                        campaign.rules()
                                                                .rounds()
                                                                .size(),
                                                        "challenger") + " each")))),
                        rules.howToEnter(call.serverUrl()),
                        Html.list(
                                "Leaderboard",
                                "leaderboard",
                                List.of("submission", "verdict", "score", "95% interval", "from", "key"),
                                tables.submissions()
                                        .ranked(campaign.id(), call.page("leaderboard", ROWS))
                                        .map(each -> Html.row(
                                                Html.row(
                                                        List.of(each(
                                                                Html.to(each),
                                                                text(" "),
                                                                each.id().equals(campaign.leaderId())
                                                                        ? Html.badge("leader", Page.Tone.GOOD)
                                                                        : text(""))),
                                                        Html.standing(each.standing())),
                                                List.of(Html.key(each))))),
                        p("A score is the share of the baseline's time that is saved, in the submission's last round. A higher one does not lead until it beats the leader beyond noise, twice.")
                                .withClass("soft"),
                        chart(campaign),
                        weights(campaign),
                        Html.list(
                                "Submissions",
                                "submissions",
                                List.of("submission", "stage", "why", "key", "committed"),
                                log.map(each -> List.of(
                                        Html.to(each),
                                        Html.badge(each),
                                        text(why(each)),
                                        Html.key(each),
                                        Html.when(each.committedAt())))),
                        Html.list(
                                "Rounds",
                                "rounds",
                                List.of("round", "state", "outcome", "started"),
                                rounds.map(round -> List.of(
                                        Html.to(round),
                                        Html.badge(round),
                                        text(Html.named(tables, round.summary())),
                                        Html.when(round.startedAt())))),
                        Html.list(
                                "Leaders",
                                "leaders",
                                List.of("leader", "why", "since"),
                                tables.campaigns()
                                        .leaders(campaign.id(), call.page("leaders", ROWS))
                                        .map(lead -> List.of(
                                                lead.submissionId() == null
                                                        ? text("nobody")
                                                        : Html.to(tables.submissions()
                                                                .get(lead.submissionId())),
                                                text(Html.named(tables, lead.reason())),
                                                Html.when(lead.at())))),
                        rules.rules()));
    }

    private DomContent chart(Campaign campaign) {
        List<Chart.Point> line = new ArrayList<>();
        List<Chart.Point> band = new ArrayList<>();
        if (campaign.openedAt() != null) {
            line.add(Chart.Point.at(0, 0, "the baseline, " + Html.words(campaign.openedAt())));
        }
        List<RoundRow> rounds = tables.rounds()
                .list(campaign.id(), new Slice.Request(0, ROUNDS_IN_CHART))
                .items()
                .reversed();
        for (RoundRow round : rounds.stream()
                .filter(each -> each.state() == RoundState.SCORED)
                .toList()) {
            double score = Optional.ofNullable(round.leadScore())
                    .map(RoundResult.Standing::score)
                    .orElse(0.0);
            line.add(Chart.Point.at(
                    round.ordinal(),
                    score,
                    "round " + round.ordinal() + ", " + Html.words(round.startedAt()) + ": " + RoundPage.score(score)));
            Optional.ofNullable(round.leadScore())
                    .map(RoundResult.Standing::scoreInterval)
                    .ifPresent(ends -> band.add(new Chart.Point(round.ordinal(), ends.getFirst(), ends.getLast(), "")));
        }
        return Html.parts(
                line.size() < 2
                        ? List.of()
                        : List.of(new Part.Charts(List.of(new Chart(
                                "The leader's score over time",
                                "The leader is measured again in every round. 0 is baseline speed.",
                                "round",
                                "score",
                                true,
                                List.of(
                                        new Chart.Series("95% interval", Chart.Mark.BAND, 1, band),
                                        new Chart.Series(
                                                "leader",
                                                Chart.Mark.LINE_WITH_DOTS,
                                                1,
                                                line.subList(rounds.getFirst().ordinal() == 1 ? 0 : 1, line.size()))),
                                List.of(new Chart.Guide("", 0)))))));
    }

    private String vacancy(Campaign campaign) {
        return tables.campaigns().leaders(campaign.id(), new Slice.Request(0, 1)).items().stream()
                .findFirst()
                .map(last -> "Nobody leads. " + last.reason())
                .orElse("nobody has beaten the baseline");
    }

    private String why(Submission submission) {
        return submission.reason() != null
                ? TrialParts.words(submission.reason())
                : submission.stage() == Stage.SCORED
                        ? Html.named(tables, submission.sentence())
                        : submission.patch() == null ? "waits for its patch; later ones wait for it" : "";
    }

    private DomContent weights(Campaign campaign) {
        if (campaign.rules().rewards() == null || campaign.manifestHash() == null) {
            return div();
        }
        RewardWeights now = CampaignWeights.now(tables, campaign, key);
        List<List<DomContent>> rows = new ArrayList<>();
        now.weightsByAddress()
                .forEach((address, share) -> rows.add(List.of(code(address), text(Format.percent(share)))));
        rows.add(List.of(text("nobody"), text(Format.percent(now.unassigned()))));
        String server = ShellWords.quote(call.serverUrl());
        return section(
                h2("Reward weights"),
                Html.grid("Reward weights", List.of("key", "share now"), rows),
                Html.commands(
                        "To work them out again",
                        "curl -fsS -o weights.json "
                                + ShellWords.quote(call.serverUrl() + "/api/campaigns/" + campaign.id() + "/weights"),
                        "paceproof verify weights.json --key " + key.publicKey() + " --server " + server));
    }
}
