package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.RequestOptions;
import java.io.IOException;

/** The server's own tokenizer. Each call is a request, and blocks. */
public interface Tokenizer {
    /** The text alone, with no start or end token added. */
    int[] tokenize(String text) throws IOException, InterruptedException;

    /** What the server feeds the model for this prompt, chat template and start token included. */
    int[] promptIds(Prompt prompt, RequestOptions options) throws IOException, InterruptedException;

    /** The same, with every field of the request that can change how the prompt is rendered. */
    default int[] renderedIds(Prompt prompt, RequestOptions options) throws IOException, InterruptedException {
        return promptIds(prompt, options);
    }

    String detokenize(int[] ids) throws IOException, InterruptedException;
}
