package dev.paceproof.evidence.run;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;

/**
 * Whether a run's files are as they were sealed, and give the result that it recorded.
 *
 * @param digest the hash that stands for all the sealed files
 */
public record Verification(
        boolean passed, List<String> problems, @Nullable String digest) {
    /** What Paceproof itself writes into a run's folder and cannot seal: the seals, and what is made from the sealed files. */
    private static final Set<String> NEVER_SEALED = Set.of(
            Seals.FILE,
            RunFolder.SIGNATURE,
            RunFolder.HTML_REPORT,
            RunFolder.MARKDOWN_REPORT,
            RunFolder.CSV_REPORT,
            RunFolder.SAVED_REQUEST);

    /** The default name of {@code vllm bench serve --save-result}, which lands in the run's folder under {@code --out .}. */
    private static final Pattern VLLM_RESULT = Pattern.compile("[^/]+qps-[^/]*-\\d{8}-\\d{6}\\.json");

    /** Whether a file of this name, relative to the run's folder, is one that Paceproof derives from the evidence. */
    public static boolean mayStandUnsealed(RunFolder folder, String name) {
        return NEVER_SEALED.contains(name)
                || (VLLM_RESULT.matcher(name).matches()
                        && folder.header().kind().equals("bench"));
    }

    /** The function gives a run's result from its other files. It is called only on files that match their seals. */
    public static Verification of(RunFolder folder, Function<RunFolder, Record> recompute) {
        List<String> problems = new ArrayList<>();
        String digest = null;
        try {
            digest = folder.seals().digest();
            problems.addAll(folder.seals().problems());
            if (problems.isEmpty() && !folder.finished()) {
                problems.add("The run has no sealed result: it was stopped early, or its result was removed."
                        + " What it did seal is intact, and `paceproof resume` continues a trial.");
            }
            if (problems.isEmpty()) {
                folder.seals().notSealedUpTo(RunFolder.RESULT).stream()
                        .filter(name -> !mayStandUnsealed(folder, name))
                        .forEach(name -> problems.add(name + " was added after the run."));
            }
            if (problems.isEmpty()) {
                problems.addAll(ResultComparison.differences(
                        recorded(folder), folder.header().resultRevision(), recompute.apply(folder)));
            }
        } catch (DamagedEvidenceException e) {
            problems.add(String.valueOf(e.getMessage()));
        } catch (InputException | UncheckedIOException e) {
            throw e;
        } catch (RuntimeException e) {
            // Files that were rewritten and sealed again can parse, and still be nothing that a run writes.
            problems.add("The evidence gives no result, since it lacks something that every run records (" + e + ").");
        }
        return new Verification(problems.isEmpty(), problems, digest);
    }

    /** Readers differ on which of two equal keys they take, so a result may not have any. */
    private static JsonNode recorded(RunFolder folder) {
        Path file = folder.root().resolve(RunFolder.RESULT);
        try {
            return Json.MAPPER
                    .readerFor(JsonNode.class)
                    .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .readValue(file);
        } catch (JacksonException e) {
            throw new DamagedEvidenceException(file, e);
        }
    }
}
