package dev.paceproof.server.pages;

import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.li;
import static j2html.TagCreator.ol;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.section;
import static j2html.TagCreator.small;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.views.Advice;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.intake.Waiting;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Ss58;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.page.TerminalText;
import dev.paceproof.report.round.RoundPage;
import dev.paceproof.report.trial.TrialParts;
import dev.paceproof.server.http.Call;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One submission: four tiles, over the three groups of stages with each event's detail. */
final class SubmissionPage {
    private record Group(String name, List<Stage> stages) {}

    private static final List<Group> GROUPS = List.of(
            new Group("Intake & gates", Stage.TWELVE.subList(0, 6)),
            new Group("Build", Stage.TWELVE.subList(6, 9)),
            new Group("Round", Stage.TWELVE.subList(9, 12)));

    /** A leader is scored in every round. */
    private static final int MAX_EVENTS_OF_A_STAGE = 20;

    private final Tables tables;
    private final Submission submission;
    private final Campaign campaign;
    private final List<Event> events;
    private final Instant now;
    private final String serverUrl;
    private final int reached;

    SubmissionPage(Tables tables, Call call) {
        String id = call.id();
        serverUrl = call.serverUrl();
        this.tables = tables;
        submission = tables.submissions().get(id);
        campaign = tables.campaigns().get(submission.campaignId());
        events = tables.submissions().events(id).subList(0, submission.events());
        now = tables.submissions().now();
        reached = events.stream()
                .map(Event::stage)
                .filter(Stage.TWELVE::contains)
                .mapToInt(stage -> Stage.TWELVE.indexOf(stage) + 1)
                .reduce((_, later) -> later)
                .orElse(0);
    }

    String render() {
        List<DomContent> content = new ArrayList<>(List.of(
                Html.heading(
                        Html.to(campaign),
                        Html.name(submission),
                        submission.id().equals(campaign.leaderId())
                                ? Html.badge("leader", Page.Tone.GOOD)
                                : Html.badge(submission)),
                tiles(),
                outcome(),
                nextStep()));
        GROUPS.forEach(group -> content.add(group(group)));
        String api = "/api/submissions/" + submission.id();
        content.add(Html.facts(List.of(
                Map.entry("id", code(submission.id())),
                Map.entry("key", code(submission.commitment().publicKey())),
                Map.entry(
                        "as an SS58 address",
                        code(Ss58.address(submission.commitment().publicKey()))),
                Map.entry(
                        "patch and logs",
                        campaign.reveals(submission)
                                ? each(
                                        a("The patch").withHref(api + "/patch"),
                                        text(" · "),
                                        a("Its logs").withHref(api + "/log"))
                                : text("Only the submitter and the operator can read them.")))));
        return Html.page(Html.name(submission), true, content);
    }

    private DomContent tiles() {
        Optional<RoundResult.Standing> standing = Optional.ofNullable(submission.standing());
        Ceilings.Latency ceiling = campaign.ceilings().latency();
        String stage = Html.overBudget(submission) ? "broke a ceiling" : TrialParts.words(submission.stage());
        return HtmlRenderer.render(new Part.Tiles(List.of(
                new Part.Tile(
                        "Stage",
                        stage.substring(0, 1).toUpperCase(Locale.ROOT) + stage.substring(1),
                        reached + " of 12 stages"),
                new Part.Tile(
                        submission.settledAt() == null ? "Unsettled for" : "Settled in",
                        Format.duration(Duration.between(
                                        submission.committedAt(), requireNonNullElse(submission.settledAt(), now))
                                .toMillis()),
                        "committed " + Html.words(submission.committedAt())),
                new Part.Tile(
                        "Round score",
                        RoundPage.score(
                                standing.map(RoundResult.Standing::score).orElse(null)),
                        standing.map(RoundResult.Standing::scoreInterval)
                                        .map(ends -> RoundPage.interval(ends) + "; ")
                                        .orElse("")
                                + "0 is baseline speed"),
                new Part.Tile(
                        "p99 latency",
                        standing.map(each -> Format.number(each.ttftP99Ms()) + " / " + Format.number(each.itlP99Ms())
                                        + " ms")
                                .orElse(Format.ABSENT),
                        (ceiling.ttftP99Ms() == null && ceiling.itlP99Ms() == null
                                        ? "no overall ceiling"
                                        : "ceiling " + Format.number(ceiling.ttftP99Ms()) + " / "
                                                + Format.number(ceiling.itlP99Ms()) + " ms")
                                + (campaign.ceilings().tiers().isEmpty() ? "" : ", and by tier")
                                + " (first token / between tokens)"))));
    }

    private DomContent outcome() {
        Event last = events.getLast();
        String round = last.detail().path("round_id").stringValue(null);
        RoundResult.Standing standing = submission.standing();
        String lead = submission.reason() != null
                ? TrialParts.words(submission.stage()) + " (" + Json.word(submission.reason()) + ")"
                : standing != null
                        ? "Round " + last.detail().path("ordinal").asInt(0) + ": "
                                + TrialParts.words(standing.verdict())
                        : "Now";
        String sentence = submission.sentence() != null
                ? submission.sentence()
                : standing == null
                        ? Waiting.of(tables, submission)
                                        .orElse(submission.stage().meaning())
                                + (submission.faults() > 0 ? " The server met a fault, and will try again." : "")
                        : "score " + RoundPage.score(standing.score()) + ", from "
                                + (standing.pairs() == 0
                                        ? "one launch in the screen"
                                        : Format.counted(standing.pairs(), "pair"))
                                + ".";
        return p(
                        strong(lead + " · "),
                        text(Html.named(tables, sentence) + lead(last) + " "),
                        round == null
                                ? text("")
                                : submission.stage() == Stage.SCORED || submission.stage() == Stage.DISQUALIFIED
                                        ? a("The entry's report")
                                                .withHref("/rounds/" + round + "/entries/" + submission.id())
                                        : a("The round").withHref("/rounds/" + round))
                .withClass("note " + Json.word(Html.tone(submission)));
    }

    private DomContent group(Group group) {
        long done = group.stages().stream()
                .filter(stage -> Stage.TWELVE.indexOf(stage) < reached)
                .count();
        return section(
                h2(text(group.name() + " "), small(done + "/" + group.stages().size())),
                ol(each(group.stages(), this::stage)).withClass("stages"));
    }

    /** An end without a score stands in the place of the stage that was not reached. */
    private DomContent stage(Stage stage) {
        int place = Stage.TWELVE.indexOf(stage);
        List<Event> own =
                events.stream().filter(event -> event.stage() == stage).toList().reversed();
        DomContent step = li(
                        h3(Json.word(stage)),
                        p(
                                place < reached
                                        ? stage.meaning()
                                        : submission.stage().settled() ? "Not reached." : "To come."),
                        each(own.stream().limit(MAX_EVENTS_OF_A_STAGE).toList(), this::event))
                .withClass(
                        place >= reached
                                ? "ahead"
                                : stage == Stage.SCORED && Html.overBudget(submission) ? "done bad" : "done good");
        if (Stage.TWELVE.contains(submission.stage()) || place != Math.min(reached, Stage.TWELVE.size() - 1)) {
            return step;
        }
        return each(
                reached == Stage.TWELVE.size() ? step : text(""),
                li(
                                h3(
                                        text(Json.word(submission.stage()) + " "),
                                        small(reached == Stage.TWELVE.size() ? "" : "in place of " + Json.word(stage))),
                                p(submission.stage().meaning()),
                                event(events.getLast()))
                        .withClass("done " + Json.word(Html.tone(submission.stage()))));
    }

    private DomContent event(Event event) {
        return details(
                        summary(Html.when(event.at())),
                        pre(TerminalText.safe(Json.pretty(event.detail()).strip())))
                .withId("event-" + event.number())
                .condAttr(event.number() == events.size(), "open", "");
    }

    private String lead(Event last) {
        if (submission.stage() != Stage.SCORED) {
            return "";
        }
        if (submission.id().equals(campaign.leaderId())) {
            return " It took the lead, and holds it.";
        }
        if (tables.campaigns()
                .isListed(campaign.id(), KeyList.BANNED, submission.commitment().publicKey())) {
            return " Its key is banned, so it is not ranked and cannot lead.";
        }
        return last.leads() || events.stream().anyMatch(Event::leads)
                ? " It took the lead, and has since lost it."
                : Html.overBudget(submission)
                        ? " It has no score, and did not take the lead."
                        : " It did not take the lead: for that it had to beat the leader, or with none the baseline, beyond noise and twice.";
    }

    private DomContent nextStep() {
        Optional<String> advice = Optional.ofNullable(submission.reason())
                .map(Advice::next)
                .or(() -> Optional.of("Bring it within the ceilings, rehearse it at home, and submit it again.")
                        .filter(_ -> Html.overBudget(submission)));
        return advice.isEmpty()
                ? div()
                : section(
                        h2("What to do next"),
                        campaign.state() == CampaignState.OPEN
                                ? p(
                                        text(advice.get() + " "),
                                        a("The commands").withHref("/campaigns/" + campaign.id() + "#enter"))
                                : p("The campaign is closed, and takes no more entries."),
                        submission.log() == null
                                ? div()
                                : Html.commands(
                                        "The submitter reads the private log with this, on the machine that has their key.",
                                        Advice.logCommand(submission.id(), serverUrl)));
    }
}
