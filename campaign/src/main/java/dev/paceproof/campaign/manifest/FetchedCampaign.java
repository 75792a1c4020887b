package dev.paceproof.campaign.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.TrialSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A campaign that a submitter has fetched. It runs as its manifest says, whichever release the submitter has, but for
 * what they change by a flag or by editing its file.
 *
 * @param original the file as it was fetched; the first release kept no such copy, and then this is the file itself
 */
public record FetchedCampaign(Manifest manifest, Path file, Path original) {
    private static final int MAX_MANIFEST_BYTES = 64 << 20;
    private static final String ORIGINAL = "campaign.original.json";

    /** Unpacks a campaign into a new folder, with its source checked out. */
    public static FetchedCampaign write(byte[] bundle, byte[] manifest, Path folder)
            throws IOException, InterruptedException {
        Path file = Bundle.unpack(new ByteArrayInputStream(bundle), folder, true);
        Files.write(folder.resolve(Bundle.MANIFEST), manifest);
        return new FetchedCampaign(
                Json.MAPPER.readValue(manifest, Manifest.class), file, Files.copy(file, folder.resolve(ORIGINAL)));
    }

    /** Nothing for an operator's own file, which has no manifest beside it. */
    public static Optional<FetchedCampaign> at(Path file) {
        Path manifest = file.resolveSibling(Bundle.MANIFEST);
        if (!file.endsWith(Bundle.FILE) || !Files.exists(manifest)) {
            return Optional.empty();
        }
        Path original = file.resolveSibling(ORIGINAL);
        try {
            Manifest read = Json.MAPPER.readValue(TextFiles.read(manifest, MAX_MANIFEST_BYTES), Manifest.class);
            requireNonNull(read.terms().files());
            FetchedCampaign fetched = new FetchedCampaign(read, file, Files.exists(original) ? original : file);
            requireNonNull(fetched.frozen().spec("", 0).sides().getFirst());
            return Optional.of(fetched);
        } catch (InputException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new InputException(manifest + " is damaged. Run `paceproof campaign fetch` again.", e);
        }
    }

    private FrozenCampaign frozen() {
        return new FrozenCampaign(manifest.terms(), original);
    }

    /** What the gates need. */
    public CampaignFile read() {
        CampaignFile edited = CampaignFile.read(file);
        CampaignFile fetched = CampaignFile.read(original);
        CampaignRules rules =
                frozen().read(fetched.spec().name(), fetched.rules(), 0).rules();
        return new CampaignFile(
                edited.file(),
                spec(edited.spec()),
                merged(rules, fetched.rules(), edited.rules(), CampaignRules.class));
    }

    /** The frozen spec with the submitter's changes, given the spec that this release makes of their file and flags. */
    public TrialSpec spec(TrialSpec resolved) {
        long seed = requireNonNullElse(resolved.seed(), 0L);
        TrialSpec fetched = CampaignFile.read(original, seed).spec();
        TrialSpec frozen = frozen().spec(fetched.name(), seed);
        return merged(frozen, fetched, resolved, TrialSpec.class);
    }

    private static <T> T merged(T frozen, T before, T after, Class<T> type) {
        return Json.MAPPER.treeToValue(
                JsonMerge.apply(JsonMerge.tree(frozen), JsonMerge.tree(before), JsonMerge.tree(after)), type);
    }

    /** Where the edited file, or a file that it names, is not what the server runs. */
    public List<String> changes(Home home) throws IOException {
        CampaignFile edited = read();
        List<String> places = new ArrayList<>(differences(edited));
        places.addAll(frozen().changedFiles(home));
        return places;
    }

    /** Where this release would read the file otherwise than the manifest has it, and the manifest is followed. */
    public List<String> overruled() {
        CampaignFile fetched = CampaignFile.read(original);
        return differences(fetched).stream()
                .map(place -> place.replaceFirst("(/checks/(canaries|suites))/.*", "$1"))
                .distinct()
                .toList();
    }

    private List<String> differences(CampaignFile other) {
        CampaignFile frozen = frozen().read(other.spec().name(), other.rules(), 0);
        List<String> places = new ArrayList<>();
        compare("/trial", JsonMerge.tree(frozen.spec()), JsonMerge.tree(other.spec()), places);
        compare("/rules", JsonMerge.tree(frozen.rules()), JsonMerge.tree(other.rules()), places);
        return places;
    }

    private static void compare(String pointer, JsonNode frozen, JsonNode other, List<String> places) {
        if (frozen.isObject() && other.isObject()) {
            Stream.concat(frozen.propertyNames().stream(), other.propertyNames().stream())
                    .distinct()
                    .forEach(key -> compare(pointer + "/" + key, frozen.path(key), other.path(key), places));
        } else if (frozen.isArray() && other.isArray() && frozen.size() == other.size()) {
            IntStream.range(0, frozen.size())
                    .forEach(i -> compare(pointer + "/" + i, frozen.get(i), other.get(i), places));
        } else if (!frozen.equals(other)) {
            places.add(pointer);
        }
    }
}
