package dev.paceproof.dialects.llamacpp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.DialectContract;
import dev.paceproof.dialects.FakeEngine;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LlamaCppDialectTest extends DialectContract {
    private static final String POSITION =
            "{'id':97,'logprob':-1,'top_logprobs':[{'id':97,'logprob':-1},{'id':98,'logprob':-4}]}";

    LlamaCppDialectTest() {
        super(new LlamaCppDialect());
    }

    @Override
    protected FakeEngine engine() {
        return new FakeEngine()
                .page("/v1/models", "{'data':[{'id':'m','owned_by':'llamacpp'}]}")
                .page("/props", "{'build_info':'9.8.7','default_generation_settings':{'n_ctx':512}}")
                .route(
                        "/apply-template",
                        request -> "{'prompt':'"
                                + request.at("/messages/0/content").asString() + "'}")
                .route(
                        "/tokenize",
                        request ->
                                FakeEngine.tokens((request.path("add_special").asBoolean(false) ? "<" : "")
                                        + request.path("content").asString()))
                .route("/detokenize", request -> "{'content':'" + FakeEngine.spelt(request.path("tokens")) + "'}")
                .route("/completion", request -> {
                    int count = request.path("n_predict").intValue();
                    return "{'tokens':" + FakeEngine.list(count, "97") + ",'completion_probabilities':"
                            + FakeEngine.list(count, POSITION) + "}";
                });
    }

    /** The real server aborts when its grammar asks for an end token or part of a character. */
    @Test
    void forcesOnlyTheTokensThatAGrammarCanMatch() throws Exception {
        List<String> grammars = new ArrayList<>();
        FakeEngine engine = engine().route("/completion", request -> {
            grammars.add(request.path("grammar").asString());
            List<String> ids = Pattern.compile("\\d+")
                    .matcher(grammars.getLast())
                    .results()
                    .map(MatchResult::group)
                    .toList();
            return "{'tokens':" + ids + ",'completion_probabilities':"
                    + ids.stream()
                            .map(id -> POSITION.replace("{'id':97,'logprob':-1,", "{'id':" + id + ",'logprob':-9,"))
                            .toList()
                    + "}";
        });
        Map<Integer, String> unsafe = Map.of(1, "<|im_end|>", 2, "\uFFFD", 3, "");
        List<Ranking> rankings = dialect.answerRanker(engine.model(), id -> unsafe.getOrDefault(id, "x"))
                .orElseThrow()
                .rank(new int[] {0, 99, 99, 1, 2, 3, 99}, 1, true);
        assertThat(grammars)
                .containsExactly(
                        "root ::= <[113]> <[113]>",
                        "root ::= <[99]> <[99]> <[113]>",
                        "root ::= <[113]>",
                        "root ::= <[113]>",
                        "root ::= <[99]>");
        assertThat(rankings).extracting(Ranking::emittedLogprob).containsExactly(-9.0, -9.0, -4.0, -4.0, -4.0, -9.0);
    }

    @Override
    protected Set<String> extraFields(Api api) {
        return Set.of("ignore_eos", "cache_prompt", "post_sampling_probs");
    }

    @Override
    protected List<String> lengthRefusals() {
        return List.of("request (700 tokens) exceeds the available context size (512 tokens), try increasing it");
    }

    @Override
    protected Map<String, String> settingPages() {
        return Map.of(
                "/props",
                "{'default_generation_settings':{'size':16},'is_sleeping':false,'media_marker':'<__media_x1__>'}");
    }

    @Override
    protected ScoringMethod scoringMethod() {
        return ScoringMethod.STEPPING;
    }

    @Override
    protected List<String> fakingSwitches() {
        return List.of("--spec-synth-len 3", "--spec_synth_rates 1,1", "LLAMA_ARG_SPEC_SYNTH_LEN=3");
    }

    @Override
    protected List<String> honestSwitches() {
        return List.of("--spec-draft-n-max 3", "LLAMA_ARG_SPEC_SYNTH_LEN=");
    }
}
