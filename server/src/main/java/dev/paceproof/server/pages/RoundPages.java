package dev.paceproof.server.pages;

import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.round.RoundPage;
import dev.paceproof.report.trial.TrialParts;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A round, and one entry's report. */
final class RoundPages {
    private final Tables tables;
    private final RoundRow round;
    private final Campaign campaign;
    private final Optional<RoundResult> scored;

    RoundPages(Tables tables, Storage storage, String id) {
        this.tables = tables;
        round = tables.rounds().get(id);
        campaign = tables.campaigns().get(round.campaignId());
        try {
            scored = storage.result(round).filter(result -> result.outcome() == RoundResult.Outcome.SCORED);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String round(String serverUrl, String serverKey) {
        List<Submission> entries = scored.map(result -> result.entries().keySet().stream()
                        .map(tables.submissions()::get)
                        .toList())
                .orElseGet(() -> Stream.concat(
                                Stream.ofNullable(round.defenderId()).map(tables.submissions()::get),
                                tables.submissions().seatedIn(round.id()).stream())
                        .toList());
        String name = "Round " + round.ordinal();
        return Html.page(
                name,
                round.state() == RoundState.RUNNING,
                List.of(
                        Html.heading(Html.to(campaign), name, Html.badge(round)),
                        p(Html.named(
                                        tables,
                                        requireNonNullElse(
                                                round.summary(),
                                                "The entries are being screened and paired. Nothing is shown until the round ends.")))
                                .withClass("headline"),
                        Html.grid(
                                "Entries",
                                List.of("entry", "role", "verdict", "score", "95% interval", "from", "report"),
                                entries.stream().map(this::row).toList()),
                        Html.parts(scored.map(result -> List.of(
                                        RoundPage.chart(
                                                result,
                                                id -> Html.name(
                                                        tables.submissions().get(id))),
                                        new Part.Notes("warning", Page.Tone.WARNING, result.warnings())))
                                .orElse(List.of())),
                        evidence(serverUrl, serverKey)));
    }

    private List<DomContent> row(Submission entry) {
        Optional<RoundResult.Entry> own = scored.map(result -> result.entries().get(entry.id()));
        return Html.row(
                Html.row(
                        List.of(Html.to(entry), text(entry.id().equals(round.defenderId()) ? "leader" : "challenger")),
                        Html.standing(own.map(RoundResult.Entry::standing).orElse(null))),
                List.of(
                        own.isEmpty()
                                ? text(Format.ABSENT)
                                : a("Report")
                                        .withHref("/rounds/" + round.id() + "/entries/" + entry.id())
                                        .attr("aria-label", "Report on " + Html.name(entry))));
    }

    private DomContent evidence(String serverUrl, String serverKey) {
        List<Map.Entry<String, DomContent>> facts = new ArrayList<>(List.of(
                Map.entry("started", Html.when(round.startedAt())),
                Map.entry("seed commitment", code(round.seedCommitment())),
                Map.entry(
                        "seed and salt",
                        round.state() == RoundState.RUNNING
                                ? text("revealed when the round ends")
                                : code(round.seed() + ":" + round.salt()))));
        if (round.mix() != null && round.state() != RoundState.RUNNING) {
            facts.add(Map.entry(
                    "mixed with",
                    each(
                            code(round.mix().entropy()),
                            text(", from " + round.mix().source()))));
        }
        if (round.digest() == null) {
            return section(h2("Evidence"), Html.facts(facts));
        }
        String route = "/api/rounds/" + round.id() + "/evidence";
        facts.add(Map.entry("digest", code(round.digest())));
        facts.add(Map.entry("download", a("Signed evidence").withHref(route)));
        return section(
                h2("Evidence"),
                Html.facts(facts),
                Html.commands(
                        "To work out this round's result again",
                        "curl -fsS -o round.zip " + ShellWords.quote(serverUrl + route),
                        "paceproof verify round.zip --digest " + round.digest() + " --key " + serverKey));
    }

    String entry(String id) {
        RoundResult.Entry entry = scored.map(result -> result.entries().get(id))
                .orElseThrow(() -> Refusal.notFound("scored entry in that round"));
        Submission submission = tables.submissions().get(id);
        VariantVerdict verdict = entry.standing().verdict();
        return Html.page(
                Html.name(submission) + ", round " + round.ordinal(),
                false,
                List.of(
                        Html.heading(
                                each(Html.to(campaign), text(" · "), Html.to(round), text(" · "), Html.to(submission)),
                                "Report on " + Html.name(submission),
                                Html.badge(
                                        TrialParts.words(verdict),
                                        entry.standing().score() == null
                                                ? Page.Tone.BAD
                                                : verdict == VariantVerdict.FASTER
                                                        ? Page.Tone.GOOD
                                                        : Page.Tone.NEUTRAL)),
                        Html.parts(RoundPage.entry(scored.orElseThrow(), entry))));
    }
}
