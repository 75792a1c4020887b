package dev.paceproof.spec.read;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Ss58;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a campaign's own keys. {@link JobReader} reads the rest of its file, as a trial of the baseline alone. */
public final class CampaignReader {
    private static final Pattern PUBLIC_KEY = Pattern.compile("ed25519:[0-9a-f]{64}");

    private CampaignReader() {}

    /** Whether the file has a source and nothing to compare it with. */
    public static boolean isCampaign(Settings settings) {
        return settings.has(SourceKeys.SOURCE.key()) && !settings.has(JobKeys.CANDIDATE.key());
    }

    static Side baseline(Section root, Path folder, ModelSources models) {
        Side side = SideReader.read(root, JobKeys.BASELINE, folder, models);
        if (!side.hosting().before().isEmpty()
                || !side.hosting().after().isEmpty()
                || side.expect().count() > 0) {
            throw root.error(
                    "has before, after or expect. A campaign runs on every submitter's machine too, and nothing in it may run unconfined. Take it out.");
        }
        if (!(side.source() instanceof SideSource.Unbuilt(Origin origin)) || origin.patch() != null) {
            throw root.error(
                    "is no campaign: that needs source: {repo, commit} and an engine.command, with no url, image or patch.");
        }
        return side;
    }

    public static CampaignRules rules(Settings settings) {
        Section root = settings.root(SpecKeys.of(Job.ROUND));
        Section paths = root.section(CampaignKeys.PATHS);
        Section patches = root.section(CampaignKeys.PATCHES);
        Section rounds = root.section(CampaignKeys.ROUNDS);
        Section submitters = root.section(CampaignKeys.SUBMITTERS);
        return new CampaignRules(
                paths.read(CampaignKeys.ALLOW),
                paths.given(CampaignKeys.DENY).orElse(List.of()),
                patches.read(CampaignKeys.MAX_SIZE),
                root.given(CampaignKeys.SURFACE).orElse(List.of()),
                new CampaignRules.Rounds(
                        rounds.read(CampaignKeys.SIZE),
                        rounds.read(CampaignKeys.MAX_WAIT),
                        rounds.read(CampaignKeys.FINALISTS),
                        rounds.read(CampaignKeys.MAX_DRIFT),
                        rounds.read(CampaignKeys.MAX_REQUEUES)),
                patches.read(CampaignKeys.REVEAL),
                new CampaignRules.Submitters(
                        submitters.given(CampaignKeys.PUBLIC_KEYS).orElse(List.of()),
                        submitters.read(CampaignKeys.ANYONE),
                        submitters.read(CampaignKeys.QUOTA),
                        submitters.read(CampaignKeys.UPLOAD_WITHIN)),
                root.read(CampaignKeys.HARDWARE),
                patches.read(CampaignKeys.SCAN),
                root.given(CampaignKeys.ADMISSION).orElse(null),
                root.given(CampaignKeys.RANDOMNESS).orElse(null),
                rewards(root.section(CampaignKeys.REWARDS)));
    }

    /** In either form, as {@code ed25519:HEX}. */
    public static String publicKey(Value value) {
        return publicKey(value.text())
                .orElseThrow(
                        () -> value.error(
                                "must be a public key as `paceproof keygen` prints it: ed25519: and 64 hex digits, or an SS58 address that starts with 5. Check it for a typo."));
    }

    public static Optional<String> publicKey(String text) {
        return Optional.of(text.strip().toLowerCase(Locale.ROOT))
                .filter(PUBLIC_KEY.asMatchPredicate())
                .or(() -> Ss58.publicKey(text.strip()));
    }

    /** Of a hardware class or a worker. */
    public static String fleetName(Value value) {
        String name = value.text().strip().toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z0-9][a-z0-9._-]{0,62}")) {
            throw value.error("must be a name of up to 63 letters, digits, dots and dashes, such as h100-x8.");
        }
        return name;
    }

    /** The file's keys as JSON, with those that can name a file in their usual spelling. */
    public static ObjectNode document(Settings settings) {
        Section root = settings.root(SpecKeys.of(Job.ROUND));
        ObjectNode document = copy(root, SpecKeys.of(Job.ROUND));
        document.set("workload", copy(root.section(WorkloadKeys.SECTION), WorkloadKeys.SECTION));
        Section checks = root.section(ChecksKeys.SECTION);
        ObjectNode copied = copy(checks, ChecksKeys.SECTION);
        checks.get(ChecksKeys.SUITES).ifPresent(list -> {
            ArrayNode suites = copied.putArray("suites");
            list.commaSeparated()
                    .forEach(value -> suites.add(
                            value.text().strip().matches("(?i)none|canaries|protocol|quality")
                                    ? value.text().strip()
                                    : value.path().toString()));
        });
        document.set("checks", copied);
        document.set("build", copy(root.section(SourceKeys.BUILD), SourceKeys.BUILD));
        return document;
    }

    private static ObjectNode copy(Section section, KeyGroup group) {
        ObjectNode object = Json.MAPPER.createObjectNode();
        group.keys()
                .forEach(key -> section.inFile(key).ifPresent(value -> object.set(key.name(), value.jsonAsTyped())));
        return object;
    }

    private static CampaignRules.Rewards rewards(Section section) {
        CampaignRules.Rewards rule = new CampaignRules.Rewards(
                section.read(CampaignKeys.SHARE),
                section.read(CampaignKeys.HALF_LIFE),
                section.read(CampaignKeys.FLOOR));
        if (rule.floor() > rule.share()) {
            throw section.error("has a floor above its share. Lower the floor.");
        }
        return rule;
    }
}
