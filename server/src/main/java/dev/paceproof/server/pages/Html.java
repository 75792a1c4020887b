package dev.paceproof.server.pages;

import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.code;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.link;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.script;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.time;
import static j2html.TagCreator.title;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Ss58;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.round.RoundPage;
import dev.paceproof.report.trial.TrialParts;
import j2html.tags.DomContent;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The frame of every page, and the pieces that several share. */
public final class Html {
    private static final DateTimeFormatter WHEN =
            DateTimeFormatter.ofPattern("MMM d, HH:mm:ss 'UTC'", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    private static final Pattern ID = Pattern.compile("\\b[0-9a-f]{16}\\b");

    private Html() {}

    /** The script swaps in each child of {@code main} that has changed. */
    static String page(String name, boolean live, List<DomContent> content) {
        return HtmlRenderer.document(html(
                        head(
                                meta().withCharset("utf-8"),
                                meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                                title(name + " – Paceproof"),
                                link().withRel("icon").withHref("data:,"),
                                link().withRel("stylesheet").withHref("/style.css"),
                                script().withSrc("/live.js").isDefer()),
                        body(
                                a("Skip to the content").withHref("#content").withClass("skip"),
                                nav(
                                                a("Paceproof").withHref("/").withClass("brand"),
                                                a("Campaigns").withHref("/"),
                                                a("Fleet").withHref("/fleet"),
                                                a("Local runs").withHref("/runs"),
                                                a("API").withHref("/openapi.json"),
                                                span().withId("link").attr("role", "status"))
                                        .withClass("top")
                                        .attr("aria-label", "Site"),
                                main().with(content).withId("content").condAttr(live, "data-live", "")))
                .withLang("en"));
    }

    public static String problem(String sentence) {
        return page("Not shown", false, List.of(h1("This cannot be shown"), p(sentence)));
    }

    static DomContent heading(DomContent above, String name, DomContent badge) {
        return header(p(above).withClass("above"), h1(text(name + " "), badge));
    }

    static DomContent badge(String words, Page.Tone tone) {
        return span(words).withClass("badge " + Json.word(tone));
    }

    static Page.Tone tone(Stage stage) {
        return switch (stage) {
            case SCORED -> Page.Tone.GOOD;
            case REJECTED, DISQUALIFIED -> Page.Tone.BAD;
            case INFRA_FAILED -> Page.Tone.WARNING;
            default -> Page.Tone.NEUTRAL;
        };
    }

    static DomContent badge(RoundRow round) {
        return badge(
                Json.word(round.state()),
                switch (round.state()) {
                    case RUNNING -> Page.Tone.NEUTRAL;
                    case SCORED -> Page.Tone.GOOD;
                    case VOID -> Page.Tone.WARNING;
                });
    }

    static String words(Instant at) {
        return WHEN.format(at);
    }

    static DomContent when(Instant at) {
        return time(words(at)).attr("datetime", at.toString());
    }

    static String name(Submission submission) {
        return "#" + submission.position() + " "
                + (submission.commitment().title().isBlank()
                        ? submission.id()
                        : submission.commitment().title());
    }

    /** A sentence with each submission's id replaced by its name. */
    static String named(Tables tables, @Nullable String sentence) {
        return ID.matcher(requireNonNullElse(sentence, ""))
                .replaceAll(id -> Matcher.quoteReplacement(
                        tables.submissions().find(id.group()).map(Html::name).orElse(id.group())));
    }

    static DomContent to(Submission submission) {
        return a(name(submission)).withHref("/submissions/" + submission.id());
    }

    static DomContent to(Campaign campaign) {
        return a(campaign.name()).withHref("/campaigns/" + campaign.id());
    }

    static DomContent to(RoundRow round) {
        return a("Round " + round.ordinal()).withHref("/rounds/" + round.id());
    }

    static DomContent key(Submission submission) {
        return code("%.8s".formatted(submission.commitment().publicKey().substring("ed25519:".length())))
                .withTitle(submission.commitment().publicKey() + ", or "
                        + Ss58.address(submission.commitment().publicKey()));
    }

    static List<DomContent> standing(RoundResult.@Nullable Standing standing) {
        return (standing == null ? Collections.nCopies(4, Format.ABSENT) : RoundPage.cells(standing))
                .stream().<DomContent>map(cell -> span(cell).withClass("whole")).toList();
    }

    static List<DomContent> row(List<DomContent> first, List<DomContent> rest) {
        return Stream.concat(first.stream(), rest.stream()).toList();
    }

    static DomContent grid(String name, List<String> columns, List<List<DomContent>> rows) {
        return rows.isEmpty()
                ? p("None yet.").withClass("soft")
                : HtmlRenderer.scrolling(
                        name,
                        table(
                                thead(tr(each(columns, column -> th(column).attr("scope", "col")))),
                                tbody(each(rows, row -> tr(each(row, cell -> td(cell)))))));
    }

    static DomContent list(String name, String parameter, List<String> columns, Slice<List<DomContent>> slice) {
        return list(name, "", parameter, columns, slice);
    }

    /** @param query what the links to other pages keep; it is empty, or ends with an ampersand */
    static DomContent list(
            String name, String query, String parameter, List<String> columns, Slice<List<DomContent>> slice) {
        int next = slice.offset() + slice.limit();
        List<DomContent> pager = new ArrayList<>();
        if (slice.offset() > 0) {
            pager.add(a("Previous")
                    .withHref("?" + query + parameter + "=" + Math.max(0, slice.offset() - slice.limit()) + "#"
                            + parameter));
        }
        if (slice.total() > slice.limit()) {
            pager.add(span(Math.min(slice.offset() + 1, slice.total()) + " to " + Math.min(next, slice.total()) + " of "
                    + Format.count((long) slice.total())));
        }
        if (next < slice.total()) {
            pager.add(a("Next").withHref("?" + query + parameter + "=" + next + "#" + parameter));
        }
        return section(
                        h2(name),
                        grid(name, columns, slice.items()),
                        p().with(pager).withClass("pager"))
                .withId(parameter);
    }

    static DomContent facts(List<Map.Entry<String, DomContent>> facts) {
        return dl(each(facts, fact -> each(dt(fact.getKey()), dd(fact.getValue()))));
    }

    static DomContent parts(List<Part> parts) {
        return div(each(parts, HtmlRenderer::render));
    }

    /** Lines that work as they are printed. */
    static DomContent commands(String purpose, String... lines) {
        return div(p(purpose), pre(String.join("\n", lines)).withClass("commands"));
    }

    /** One that broke a ceiling has run to its verdict like any other, and must not look like a success. */
    static boolean overBudget(Submission submission) {
        return submission.stage() == Stage.SCORED
                && submission.standing() != null
                && submission.standing().verdict() == VariantVerdict.OVER_BUDGET;
    }

    static Page.Tone tone(Submission submission) {
        return overBudget(submission) ? Page.Tone.BAD : tone(submission.stage());
    }

    static DomContent badge(Submission submission) {
        return badge(
                overBudget(submission) ? "broke a ceiling" : TrialParts.words(submission.stage()), tone(submission));
    }
}
