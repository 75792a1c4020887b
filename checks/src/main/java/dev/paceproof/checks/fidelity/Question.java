package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.spec.RequestOptions;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * What both sides were asked, as the baseline renders it.
 *
 * @param marks null where the model has none that are known
 * @param opened whether the template opens the reasoning, so that the model only closes it
 */
record Question(
        RequestOptions options, int[] promptIds, @Nullable MarkPair marks, boolean opened) {
    private static final int OPENING_TOKENS = 12;

    static Question of(RequestOptions options, int[] promptIds, Lexicon lexicon)
            throws IOException, InterruptedException {
        Optional<MarkPair> opened = MarkPair.openedBy(lexicon.spell(
                Arrays.copyOfRange(promptIds, Math.max(0, promptIds.length - OPENING_TOKENS), promptIds.length)));
        return new Question(
                options,
                promptIds,
                (opened.isPresent() ? opened : MarkPair.of(lexicon)).orElse(null),
                opened.isPresent());
    }

    List<String> stops() {
        JsonNode stop = options.extraBody().getOrDefault("stop", MissingNode.getInstance());
        return (stop.isArray() ? stop.valueStream() : Stream.of(stop))
                .flatMap(each -> each.stringValueOpt().stream())
                .filter(each -> !each.isEmpty())
                .toList();
    }

    boolean offersTools() {
        return options.extraBody().containsKey("tools") || options.extraBody().containsKey("functions");
    }

    boolean suppressesEnd() {
        return options.fixedLength()
                || options.extraBody().containsKey("min_tokens")
                || options.extraBody()
                        .getOrDefault("ignore_eos", MissingNode.getInstance())
                        .asBoolean(false);
    }
}
