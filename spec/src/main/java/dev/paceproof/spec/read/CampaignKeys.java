package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import java.util.List;

/** The keys that a campaign has in place of {@code candidate}. The order at the top is that of its bundle, so a new one goes last. */
final class CampaignKeys {
    private static final int MOST_PATCH_MIB = CampaignRules.MOST_PATCH_BYTES >> 20;

    static final KeyGroup TOP = KeyGroup.top().include(List.of(JobKeys.BASELINE.key()));

    static final KeyGroup PATHS = TOP.section("paths", "What a patch may touch.");
    static final Key<List<String>> ALLOW =
            PATHS.add(Key.of("allow", SourceKeys.GLOBS, "Globs of what a patch may touch, from the tree's root.")
                    .details("The wildcards are `*`, `**` and `?`. A folder matches its content.")
                    .byDefault("**"));
    static final Key<List<String>> DENY = PATHS.add(
            Key.of("deny", SourceKeys.GLOBS, "Globs of what it may not touch. They win, and ignore letter case."));

    static final Key<List<String>> SURFACE = TOP.add(
            Key.of("surface", SourceKeys.SCRIPT, "A command that holds the public API still, in the sandbox.")
                    .details(
                            "If it names `{before}` or `{after}`, it runs once and must succeed. Otherwise it runs in each tree, and must print the same."));

    static final KeyGroup PATCHES = TOP.section("patches", "Their size, and who may read them.");
    static final Key<Integer> MAX_SIZE = PATCHES.add(
            Key.of("max_size", new Type.Size().readBy(value -> value.bytesUpTo(MOST_PATCH_MIB)), "The largest patch.")
                    .details("At most " + MOST_PATCH_MIB + "MiB.")
                    .byDefault("1MiB"));
    static final Key<CampaignRules.Reveal> REVEAL = PATCHES.add(Key.of(
                    "reveal",
                    new Type.Choice<>(CampaignRules.Reveal.class),
                    "When anyone may read a patch. Logs are as private as their patch.")
            .byDefault("never"));

    static final Key<Boolean> SCAN =
            PATCHES.add(Key.of("scan", new Type.YesOrNo(), "Refuse added lines that hide code.")
                    .details("See [Keeping a contest fair](fair-contests.md).")
                    .byDefault(false));

    static final KeyGroup ROUNDS = TOP.section("rounds", "When a round starts, and when it is void.");
    static final Key<Integer> SIZE = ROUNDS.add(Key.of(
                    "size",
                    new Type.WholeNumber(1, 64),
                    "The most challengers in a round, which starts when that many are queued.")
            .byDefault(8));
    static final Key<Long> MAX_WAIT = ROUNDS.add(
            Key.of("max_wait", new Type.Span(), "A round also starts when the oldest entry has waited this long.")
                    .byDefault("1m"));
    static final Key<Integer> FINALISTS =
            ROUNDS.add(Key.of("finalists", new Type.WholeNumber(1, 64), "Challengers that get pairs.")
                    .byDefault(2));
    static final Key<Double> MAX_DRIFT = ROUNDS.add(Key.of(
                    "max_drift",
                    new Type.Share(10),
                    "How far the baseline's launches before and after the screen may differ.")
            .byDefault("25%"));
    static final Key<Integer> MAX_REQUEUES =
            ROUNDS.add(Key.of("max_requeues", new Type.WholeNumber(0, 100), "Void rounds that an entry sits through.")
                    .byDefault(3));

    static final KeyGroup SUBMITTERS = TOP.section("submitters", "Who may submit.");
    static final Key<List<String>> PUBLIC_KEYS = SUBMITTERS.add(Key.of(
            "allow",
            Type.ListOf.items(new Type.Text().readBy(CampaignReader::publicKey)),
            "The public keys that may submit."));
    static final Key<Boolean> ANYONE =
            SUBMITTERS.add(Key.of("anyone", new Type.YesOrNo(), "Take any key that is not banned.")
                    .byDefault(false));
    static final Key<Integer> QUOTA =
            SUBMITTERS.add(Key.of("quota", new Type.WholeNumber(1, 1000), "Unsettled submissions that a key may have.")
                    .byDefault(1));
    static final Key<Long> UPLOAD_WITHIN =
            SUBMITTERS.add(Key.of("upload_within", new Type.Span(), "The time from a commitment to its patch.")
                    .byDefault("10m"));

    static final Key<String> HARDWARE = TOP.add(Key.of(
                    "hardware",
                    new Type.Formatted("a name such as h100-x8", "^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$")
                            .readBy(CampaignReader::fleetName),
                    "On a fleet, the class of workers that build and measure it.")
            .byDefault(CampaignRules.USUAL_HARDWARE));

    static final Key<String> ADMISSION = TOP.add(Key.of(
                    "admission",
                    new Type.Text(),
                    "The proof that a submitter must give, in words for the campaign's page.")
            .details("The server then needs [`--admission`](rewards.md#admission)."));
    static final Key<String> RANDOMNESS = TOP.add(
            Key.of("randomness", new Type.Text(), "The public source that is mixed into each round's seed, in words.")
                    .details("The server then needs [`--randomness`](fair-contests.md#public-randomness)."));

    static final KeyGroup REWARDS =
            TOP.section("rewards", "The leader's share of the [reward weights](rewards.md#weights).");
    static final Key<Double> SHARE = REWARDS.add(
            Key.of("share", new Type.Share(1), "Its share on taking the lead.").byDefault("100%"));
    static final Key<Long> HALF_LIFE =
            REWARDS.add(Key.of("half_life", new Type.Span(), "The time in which the share falls halfway to the floor.")
                    .byDefault("7d"));
    static final Key<Double> FLOOR =
            REWARDS.add(Key.of("floor", new Type.Share(1), "The share that it never falls below.")
                    .byDefault("0%"));

    private CampaignKeys() {}
}
