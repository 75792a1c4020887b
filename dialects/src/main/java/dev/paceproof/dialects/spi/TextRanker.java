package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.trial.AnswerScore;
import java.io.IOException;
import java.util.List;

/** Ranks text, for an engine that has no tokenizer route and gives no ids. */
public non-sealed interface TextRanker extends Ranker {
    /** Whether this build really ranks. */
    boolean works() throws InterruptedException;

    /** The text that the model is fed for this prompt. */
    String render(Prompt prompt) throws IOException, InterruptedException;

    /** The same, with every field of the request that can change it. */
    String render(Prompt prompt, RequestOptions options) throws IOException, InterruptedException;

    /** The tokens that the engine would write after this text. There are fewer where it would end. */
    List<String> likeliest(String text, int count) throws IOException, InterruptedException;

    /** The answer's tokens from its start, for as far as they could be ranked. */
    List<AnswerScore.Token> rank(String renderedPrompt, RequestRecord answer) throws IOException, InterruptedException;
}
