package dev.paceproof.dialects.ollama;

import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.TextRanker;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The stepping method on text, since Ollama has no tokenizer route and gives no ids. It renders the chat template
 * through a debugging field, and continues greedily from the raw text. The answer's chunks stand for its tokens.
 */
record OllamaRanker(ModelRoutes routes, RequestOptions.Api api, double repeatPenaltyAllowance) implements TextRanker {
    private static final int TOP = 20;
    private static final int SHORTEST_STRIDE = 4;
    private static final int LONGEST_STRIDE = 32;

    /** More text than the 64 tokens that its repeat penalty looks back on. */
    private static final int RECENT_CHARS = 400;

    private static final Pattern PIECE = Pattern.compile("(?s)\\s?\\p{L}+|.");

    @Override
    public boolean works() throws InterruptedException {
        try {
            return continuation(render(Prompt.of("Count: one two three")) + "One two", 1)
                            .path(0)
                            .path("top_logprobs")
                            .size()
                    > 1;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public ScoringMethod method() {
        return ScoringMethod.STEPPING;
    }

    @Override
    public List<AnswerScore.Token> rank(String prompt, RequestRecord answer) throws IOException, InterruptedException {
        // Text that follows reasoning would be scored without the marks between the two.
        String text = answer.reasoning().isEmpty() ? answer.text() : answer.reasoning();
        List<AnswerScore.Token> tokens = new ArrayList<>();
        int at = 0;
        int stride = SHORTEST_STRIDE;
        while (at < text.length() && tokens.size() < answer.maxTokens()) {
            JsonNode entries = continuation(prompt + text.substring(0, at), stride);
            if (entries.isEmpty()) {
                // The baseline would end here, and Ollama gives no log-probabilities with an end token.
                break;
            }
            boolean parted = false;
            for (int i = 0; i < entries.size() && at < text.length() && !parted; i++) {
                AnswerScore.Token token = judge(entries.path(i), tokens.size(), prompt, text, at, answer.chunks());
                tokens.add(token);
                at += token.text().length();
                parted = !token.text().equals(token.best());
            }
            stride = parted ? SHORTEST_STRIDE : Math.min(2 * stride, LONGEST_STRIDE);
        }
        return tokens;
    }

    private AnswerScore.Token judge(JsonNode entry, int position, String prompt, String text, int at, Chunks chunks) {
        int chunk = 0;
        int end = chunks.chars()[0];
        while (end <= at) {
            end += chunks.chars()[++chunk];
        }
        String rest = text.substring(at, Math.min(end, text.length()));
        boolean oneToken = chunks.tokens()[chunk] <= 1;
        String best = entry.path("token").asString("");
        List<JsonNode> listed = Stream.concat(
                        Stream.of(entry), entry.path("top_logprobs").valueStream())
                .toList();
        Optional<JsonNode> emitted = listed.stream()
                .filter(other -> {
                    String piece = other.path("token").asString("");
                    return oneToken ? rest.equals(piece) : !piece.isEmpty() && rest.startsWith(piece);
                })
                .findFirst();
        String piece = emitted.map(other -> other.path("token").asString(""))
                .orElseGet(() -> oneToken
                        ? rest
                        : PIECE.matcher(rest)
                                .results()
                                .findFirst()
                                .orElseThrow()
                                .group());
        // Pieces of a character, and the rest of a word whose split was guessed, have no margin.
        boolean guessed = (piece + best).chars().anyMatch(unit -> unit > 127)
                || (!oneToken
                        && at > 0
                        && Character.isLetter(text.charAt(at - 1))
                        && Character.isLetter(text.charAt(at)));
        String before = prompt + text.substring(0, at);
        String recent = before.substring(Math.max(0, before.length() - RECENT_CHARS));
        double lead = entry.path("logprob").asDouble(0)
                - emitted.orElse(listed.getLast()).path("logprob").asDouble(0);
        double penalty = recent.contains(best) ? repeatPenaltyAllowance : 0;
        return new AnswerScore.Token(position, piece, best, guessed ? 0 : Math.max(0, lead - penalty));
    }

    @Override
    public List<String> likeliest(String text, int count) throws IOException, InterruptedException {
        return continuation(text, count)
                .valueStream()
                .map(entry -> entry.path("token").asString(""))
                .toList();
    }

    @Override
    public String render(Prompt prompt) throws IOException, InterruptedException {
        return rendered(prompt, routes.body());
    }

    /** Its own API has other names for what its OpenAI routes take. */
    @Override
    public String render(Prompt prompt, RequestOptions options) throws IOException, InterruptedException {
        ObjectNode fields = Json.MAPPER.valueToTree(options.extraBody());
        ObjectNode body = routes.body();
        if (fields.hasNonNull("tools")) {
            body.set("tools", fields.get("tools"));
        }
        String effort = fields.at("/reasoning/effort")
                .asString(fields.path("reasoning_effort").asString(""));
        if (effort.equals("none")) {
            body.put("think", false);
        } else if (!effort.isEmpty()) {
            body.put("think", effort);
        }
        return rendered(prompt, body);
    }

    private String rendered(Prompt prompt, ObjectNode body) throws IOException, InterruptedException {
        boolean chat = api == RequestOptions.Api.CHAT;
        body.put("stream", false).put("_debug_render_only", true);
        return routes.post(
                        chat ? "/api/chat" : "/api/generate",
                        chat ? body.putPOJO("messages", prompt.messagesOnTheWire()) : body.put("prompt", prompt.text()))
                .path("_debug_info")
                .path("rendered_template")
                .stringValueOpt()
                .orElseThrow(() -> new IOException("it does not show its rendered prompt"));
    }

    private JsonNode continuation(String text, int tokens) throws IOException, InterruptedException {
        ObjectNode body = routes.body()
                .put("prompt", text)
                .put("raw", true)
                .put("stream", false)
                .put("logprobs", true)
                .put("top_logprobs", TOP);
        body.putObject("options").put("temperature", 0).put("num_predict", tokens);
        return routes.post("/api/generate", body).path("logprobs");
    }
}
