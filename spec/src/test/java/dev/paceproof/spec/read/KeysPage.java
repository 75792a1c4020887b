package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.input.Flag;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Units;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Makes {@code docs/keys.md} from the declared keys. */
final class KeysPage {
    private final StringBuilder page = new StringBuilder();

    private KeysPage() {}

    static String text() {
        return new KeysPage().write();
    }

    private String write() {
        page.append("""
                # Keys

                <!-- Generated from the declared keys by: %s -->

                Every key of a [comparison](compare.md#the-file), an [ablation](ablate.md), a [qualification](qualify.md), a [campaign](campaigns.md) and a [bench](bench.md). A flag overrides its key. [Suites](suites.md) have their own page.

                Shares are written `2%%` or `0.02`, times `50ms` or `1h30m`, and sizes `512MiB` or `2GB`. A bare time is in seconds, except where its unit is required. Words are a list, or one line that is split as a shell would. A single value will do for a list.
                """.formatted(GeneratedFilesTest.REWRITE));
        table(
                "Comparison",
                "The other jobs have these too, except as their own sections say.",
                SpecKeys.of(Job.COMPARE).keys(),
                false);
        table(
                "Side",
                "These stand under `engine`, `baseline` and `candidate`, and in each variant and reference.",
                SideKeys.SIDE.keys(),
                true);
        page.append("\nThese flags reach one side:\n\n| flag | sets |\n|---|---|\n");
        Stream.concat(JobKeys.SIDE_FLAGS.stream(), JobKeys.SOURCE_FLAGS.stream())
                .forEach(key -> page.append("| " + flags(key) + " | `" + key.path() + "` |\n"));
        for (KeyGroup section : List.of(
                WorkloadKeys.SECTION, PolicyKeys.SECTION, ChecksKeys.SECTION, SourceKeys.SOURCE, SourceKeys.BUILD)) {
            table("`" + section.key().name() + "`", section.key().description(), section.keys(), true);
        }
        page.append("\n## Flags for ceilings\n\n| flag | sets |\n|---|---|\n");
        PolicyKeys.CEILING_FLAGS.forEach(key -> page.append("| " + flags(key) + " | `" + key.path() + "` |\n"));
        table("Ablation", "In place of `candidate`.", own(AblationKeys.TOP, SpecKeys.of(Job.COMPARE)), true);
        table("Factor", "A factor has a side's keys, or these.", own(AblationKeys.FACTOR, SideKeys.SIDE), true);
        table(
                "Tuning",
                "In place of `candidate`. Its `factors` are an ablation's, and may be left out.",
                own(SearchKeys.TUNE, AblationKeys.TOP),
                true);
        table(
                "Bisection",
                "In place of `baseline` and `candidate`. A file for `try` is a comparison's, with no `candidate`.",
                SearchKeys.BISECT.keys(),
                true);
        table("Qualification", "In place of `baseline`.", own(QualificationKeys.TOP, SpecKeys.of(Job.COMPARE)), true);
        table("Campaign", "In place of `candidate`.", own(CampaignKeys.TOP, SpecKeys.of(Job.COMPARE)), true);
        table(
                "Bench",
                "A bench's file has `workload` and these alone.",
                own(BenchKeys.TOP, SpecKeys.of(Job.COMPARE)),
                true);
        return page.toString();
    }

    private static List<Key<?>> own(KeyGroup group, KeyGroup listedElsewhere) {
        return group.keys().stream()
                .filter(key -> !listedElsewhere.keys().contains(key))
                .toList();
    }

    private void table(String title, String introduction, List<Key<?>> keys, boolean withNested) {
        page.append("\n## " + title + "\n\n" + introduction
                + "\n\n| key, flag | value | default | meaning |\n|---|---|---|---|\n");
        rows("", keys, withNested);
    }

    private void rows(String prefix, List<Key<?>> keys, boolean withNested) {
        for (Key<?> key : keys) {
            String name = "`" + prefix + key.name() + "`" + (key.flag().isEmpty() ? "" : ", " + flags(key));
            String usual = key.describeDefault().replace("**", "`**`");
            page.append("| "
                    + String.join(
                            " | ", name, value(key.type()), usual, (key.description() + " " + key.details()).strip())
                    + " |\n");
            if (withNested && key.type() instanceof Type.Nested(KeyGroup group) && !group.equals(SideKeys.SIDE)) {
                rows(prefix + key.name() + ".", group.keys(), true);
            }
        }
    }

    private static String flags(Key<?> key) {
        Flag flag = key.flag().orElseThrow();
        return quoted(flag.style() == Flag.Style.ON_OR_OFF ? List.of(flag.name(), flag.negation()) : flag.names());
    }

    private static String quoted(List<String> words) {
        return "`" + String.join("`, `", words) + "`";
    }

    private static String value(Type<?> type) {
        return switch (type) {
            case Type.WholeNumber(int min, int max) -> String.format(Locale.ROOT, "%,d to %,d", min, max);
            case Type.Seed _ -> "whole number";
            case Type.Decimal(double min, double max) ->
                String.format(Locale.ROOT, "number, %s to %,.0f", JsonSchemas.plain(min), max);
            case Type.Share(double max) -> "share, up to " + Units.percent(max);
            case Type.Latency _ -> "time, with its unit";
            case Type.Span _ -> "time";
            case Type.Size _ -> "size";
            case Type.YesOrNo _ -> "`true`, `false`";
            case Type.Text _ -> "text";
            case Type.Formatted text -> text.form();
            case Type.FilePath _ -> "path";
            case Type.Words _ -> "words";
            case Type.Choice<?> choice -> quoted(choice.words());
            case Type.ListOf<?> list -> "list: " + value(list.item());
            case Type.MapOf map -> "map: " + value(map.entry());
            case Type.Nested(KeyGroup group) ->
                group.equals(SideKeys.SIDE)
                        ? "[side](#side)"
                        : group.equals(AblationKeys.FACTOR) ? "[factor](#factor)" : "section";
            case Type.Anything _ -> "any value";
            case Type.Custom<?> custom -> value(custom.shown());
        };
    }
}
