package dev.paceproof.spec.read;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a campaign's own keys. {@link JobReader} reads the rest of its file, as a trial of the baseline alone. */
public final class CampaignReader {
    public static final Pattern PUBLIC_KEY = Pattern.compile("ed25519:[0-9a-f]{64}");
    static final List<String> KEYS =
            List.of("baseline", "paths", "surface", "patches", "rounds", "submitters", "hardware");
    static final List<String> PATH_KEYS = List.of("allow", "deny");
    static final List<String> PATCH_KEYS = List.of("max_size", "reveal");
    static final List<String> ROUND_KEYS = List.of("size", "max_wait", "finalists", "max_drift", "max_requeues");
    static final List<String> SUBMITTER_KEYS = List.of("allow", "anyone", "quota", "upload_within");

    private CampaignReader() {}

    /** Whether the file has a source and nothing to compare it with. */
    public static boolean isCampaign(Settings settings) {
        return settings.has("source") && !settings.has(Side.CANDIDATE);
    }

    static Side baseline(Section root, Path folder) {
        Side side = SideReader.read(root, Side.BASELINE, folder);
        if (!(side.source() instanceof SideSource.Unbuilt(Origin origin)) || origin.patch() != null) {
            throw root.error(
                    "is no campaign: that needs source: {repo, commit} and an engine.command, with no url, image or patch.");
        }
        return side;
    }

    public static CampaignRules rules(Settings settings) {
        Section root = settings.root(new JobReader(Job.ROUND).keys());
        Section paths = root.section("paths", PATH_KEYS);
        Section patches = root.section("patches", PATCH_KEYS);
        Section rounds = root.section("rounds", ROUND_KEYS);
        Section submitters = root.section("submitters", SUBMITTER_KEYS);
        return new CampaignRules(
                paths.get("allow").map(Globs::read).orElse(List.of("**")),
                paths.get("deny").map(Globs::read).orElse(List.of()),
                patches.get("max_size").map(CampaignReader::patchBytes).orElse(1 << 20),
                OriginReader.script(root.get("surface")),
                new CampaignRules.Rounds(
                        rounds.integer("size", 1, 64, 8),
                        rounds.get("max_wait").map(Value::spanMs).orElse(60_000L),
                        rounds.integer("finalists", 1, 64, 2),
                        rounds.get("max_drift").map(value -> value.share(10)).orElse(0.25),
                        rounds.integer("max_requeues", 0, 100, 3)),
                patches.get("reveal")
                        .map(value -> value.choice(CampaignRules.Reveal.class))
                        .orElse(CampaignRules.Reveal.NEVER),
                new CampaignRules.Submitters(
                        submitters.get("allow").map(Value::items).orElse(List.of()).stream()
                                .map(CampaignReader::publicKey)
                                .toList(),
                        submitters.get("anyone").map(Value::yesOrNo).orElse(false),
                        submitters.integer("quota", 1, 1000, 1),
                        submitters.get("upload_within").map(Value::spanMs).orElse(600_000L)),
                root.get("hardware").map(CampaignReader::fleetName).orElse(CampaignRules.USUAL_HARDWARE));
    }

    public static String publicKey(Value value) {
        String key = value.text().strip().toLowerCase(Locale.ROOT);
        if (!PUBLIC_KEY.matcher(key).matches()) {
            throw value.error("must be a public key as `paceproof keygen` prints it: ed25519: and 64 hex digits.");
        }
        return key;
    }

    /** Of a hardware class or a worker. */
    public static String fleetName(Value value) {
        String name = value.text().strip().toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z0-9][a-z0-9._-]{0,62}")) {
            throw value.error("must be a name of up to 63 letters, digits, dots and dashes, such as h100-x8.");
        }
        return name;
    }

    private static int patchBytes(Value value) {
        if (value.bytes() > CampaignRules.MOST_PATCH_BYTES) {
            throw value.error("must be at most 16MiB.");
        }
        return (int) value.bytes();
    }

    /** The file's keys as JSON, with those that can name a file in their usual spelling. */
    public static ObjectNode document(Settings settings) {
        Section root = settings.root(new JobReader(Job.ROUND).keys());
        ObjectNode document = copy(root, new JobReader(Job.ROUND).keys());
        document.set("workload", copy(root.section("workload", WorkloadReader.KEYS), WorkloadReader.KEYS));
        Section checks = root.section("checks", ChecksReader.KEYS);
        ObjectNode copied = copy(checks, ChecksReader.KEYS);
        checks.get("suites").ifPresent(list -> {
            ArrayNode suites = copied.putArray("suites");
            list.commaSeparated()
                    .forEach(value -> suites.add(
                            value.text().strip().matches("(?i)none|canaries|protocol|quality")
                                    ? value.text().strip()
                                    : value.path().toString()));
        });
        document.set("checks", copied);
        document.set("build", copy(root.section("build", OriginReader.BUILD_KEYS), OriginReader.BUILD_KEYS));
        return document;
    }

    private static ObjectNode copy(Section section, List<String> keys) {
        ObjectNode object = Json.MAPPER.createObjectNode();
        keys.forEach(key -> section.inFile(key).ifPresent(value -> object.set(key, value.jsonAsTyped())));
        return object;
    }
}
