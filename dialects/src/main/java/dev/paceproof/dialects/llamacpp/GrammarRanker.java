package dev.paceproof.dialects.llamacpp;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.Stepping;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Has llama.cpp write the given answer, forced by a grammar of its ids. The log-probabilities are from before the
 * grammar, and no token is generated in vain. A build that has no rules for ids is stepped through the answer.
 */
final class GrammarRanker implements AnswerRanker {
    /** A long list gives a tighter bound for a token that is not in it. */
    private static final int TOP_FOR_UNFORCED = 64;

    /** Keeps a reply near half a megabyte, and a request well within its time. */
    private static final int LONGEST_RUN = 256;

    /**
     * A grammar never matches an end token, a token with no text or part of a character, and the server aborts when no
     * token matches. Any mark may be an end token.
     */
    private static final Pattern UNSAFE = Pattern.compile("(?s)|.*(?:[\\x00\\uFFFD]|<.+>|\\[.+[\\[\\]]).*");

    private final ModelRoutes routes;
    private final Pieces pieces;
    private boolean probed;

    /** A plain token, forced in the place of one that cannot be. Null where grammars take no ids. */
    private @Nullable Integer standIn;

    GrammarRanker(ModelRoutes routes, Pieces pieces) {
        this.routes = routes;
        this.pieces = pieces;
    }

    @Override
    public List<Ranking> rank(int[] tokens, int from, boolean distributions) throws IOException, InterruptedException {
        if (!probed) {
            standIn = probe();
            probed = true;
        }
        List<Ranking> rankings = standIn != null
                ? forced(tokens, from, standIn)
                : Stepping.rank(
                        tokens,
                        from,
                        2,
                        distributions,
                        (length, count) -> steps(request(tokens, length, count, TOP_FOR_UNFORCED)));
        return rankings.stream()
                .map(ranking -> ranking.limitedTo(DISTRIBUTION_TOP))
                .toList();
    }

    /** No model would write this token twice here, so a build that ignores the grammar is not taken to obey it. */
    private @Nullable Integer probe() throws IOException, InterruptedException {
        LlamaCppTokenizer tokenizer = new LlamaCppTokenizer(routes);
        int[] prompt = tokenizer.tokenize("one two three");
        int[] odd = tokenizer.tokenize("q");
        if (odd.length == 0 || !forcible(odd[odd.length - 1])) {
            return null;
        }
        int plain = odd[odd.length - 1];
        try {
            List<Stepping.Step> steps = force(prompt, prompt.length, new int[] {plain, plain}, DISTRIBUTION_TOP);
            return steps.size() == 2
                            && steps.stream().allMatch(step -> step.id() == plain)
                            && steps.getFirst().listed().size() > 1
                    ? plain
                    : null;
        } catch (IOException e) {
            return null;
        }
    }

    private List<Ranking> forced(int[] tokens, int from, int plain) throws IOException, InterruptedException {
        List<Ranking> rankings = new ArrayList<>();
        // A build that drafts tokens lists nothing for them, and a run that is cut short there wastes the rest.
        int longest = LONGEST_RUN;
        while (from + rankings.size() < tokens.length) {
            int start = from + rankings.size();
            int end = start + 1;
            while (end < tokens.length && end - start < longest && forcible(tokens[end - 1])) {
                end++;
            }
            int[] run = Arrays.copyOfRange(tokens, start, end);
            boolean replaced = !forcible(run[run.length - 1]);
            if (replaced) {
                run[run.length - 1] = plain;
            }
            List<Stepping.Step> steps =
                    force(tokens, start, run, replaced && run.length <= 4 ? TOP_FOR_UNFORCED : DISTRIBUTION_TOP);
            int ranked = 0;
            while (ranked < Math.min(run.length, steps.size())
                    && steps.get(ranked).id() == run[ranked]
                    && !steps.get(ranked).listed().isEmpty()) {
                List<Ranking.Entry> listed = steps.get(ranked).listed();
                // The forced token comes first, and a stand-in's own entry must not lower the bound.
                boolean own = run[ranked] == tokens[start + ranked];
                rankings.add(Ranking.of(listed.stream().skip(own ? 0 : 1), tokens[start + ranked]));
                ranked++;
            }
            if (ranked == 0) {
                throw new IOException("/completion did not rank the token that its grammar forced");
            }
            longest = ranked < run.length ? ranked : Math.min(2 * longest, LONGEST_RUN);
        }
        return rankings;
    }

    private boolean forcible(int id) throws IOException, InterruptedException {
        return !UNSAFE.matcher(pieces.of(id)).matches();
    }

    private List<Stepping.Step> force(int[] tokens, int prefixLength, int[] run, int top)
            throws IOException, InterruptedException {
        return steps(request(tokens, prefixLength, run.length, top)
                .put(
                        "grammar",
                        Arrays.stream(run)
                                .mapToObj(id -> "<[" + id + "]>")
                                .collect(Collectors.joining(" ", "root ::= ", ""))));
    }

    private ObjectNode request(int[] tokens, int prefixLength, int count, int top) {
        return routes.body()
                .putPOJO("prompt", Arrays.copyOf(tokens, prefixLength))
                .put("n_predict", count)
                .put("temperature", 0)
                .put("n_probs", top)
                .put("return_tokens", true)
                .put("cache_prompt", true);
    }

    /** Each step lists its own token first. A token that ends inside a character has no entry, which shifts the later ones. */
    private List<Stepping.Step> steps(ObjectNode request) throws IOException, InterruptedException {
        JsonNode reply = routes.post("/completion", request);
        JsonNode entries = reply.path("completion_probabilities");
        boolean aligned = entries.size() == reply.path("tokens").size();
        List<Stepping.Step> steps = new ArrayList<>();
        for (JsonNode token : reply.path("tokens")) {
            if (!token.isInt()) {
                throw new IOException("/completion gave no token ids");
            }
            JsonNode entry = entries.path(steps.size());
            boolean listed = aligned && !entry.path("top_logprobs").isEmpty();
            steps.add(new Stepping.Step(
                    token.intValue(),
                    !listed
                            ? List.of()
                            : Stream.concat(
                                            Stream.of(entry),
                                            entry.path("top_logprobs").valueStream())
                                    .map(each ->
                                            Ranking.Entry.of(each.path("id").intValue(-1), each.path("logprob")))
                                    .toList()));
        }
        return steps;
    }

    @Override
    public ScoringMethod method() {
        return ScoringMethod.STEPPING;
    }
}
