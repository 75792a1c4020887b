package dev.paceproof.dialects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranker;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.TextRanker;
import dev.paceproof.dialects.spi.TokenDetails;
import dev.paceproof.dialects.spi.TokenRanker;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What every dialect must do. Its package has a subclass, named for it, that describes its engine. */
public abstract class DialectContract {
    /** The version that each fake engine gives. */
    protected static final String VERSION = "9.8.7";

    protected final EngineDialect dialect;

    protected DialectContract(EngineDialect dialect) {
        this.dialect = dialect;
    }

    /** Every route that the dialect may use. */
    protected abstract FakeEngine engine();

    /** The fields beyond OpenAI's own that the engine reads in a request. */
    protected abstract Set<String> extraFields(Api api);

    protected abstract ScoringMethod scoringMethod();

    /** Its own words for turning down a prompt of 700 tokens at a limit of 512. */
    protected List<String> lengthRefusals() {
        return List.of(
                "This model's maximum context length is 512 tokens. However, your messages resulted in 700 tokens.");
    }

    /** The pages on which it shows a setting {@code size} of 16, with single quotes for double. Empty if it has none. */
    protected Map<String, String> settingPages() {
        return Map.of();
    }

    @Test
    void readsALengthLimitFromItsRefusals() {
        assertThat(lengthRefusals())
                .allSatisfy(refusal ->
                        assertThat(dialect.lengthLimit("HTTP 400: " + refusal)).contains(512));
        assertThat(dialect.lengthLimit("HTTP 400: temperature must be at most 2"))
                .isEmpty();
    }

    @Test
    void showsItsSettingsAndNothingThatChangesAsItServes() throws Exception {
        ObjectNode settings = dialect.resolvedSettings(
                path -> settingPages().getOrDefault(path, "").replace('\'', '"'));
        assertThat(settings.propertyStream()
                        .map(setting ->
                                setting.getKey() + "=" + setting.getValue().asString())
                        .toList())
                .isEqualTo(settingPages().isEmpty() ? List.of() : List.of("size=16"));
    }

    /** Arguments or variables that fake speculative acceptance, at least one for each pattern. */
    protected List<String> fakingSwitches() {
        return List.of();
    }

    /** What looks like them, and fakes nothing. */
    protected List<String> honestSwitches() {
        return List.of();
    }

    protected static RequestOptions options(Api api) {
        return new RequestOptions(api, null, true, 0.0, null, null, true, new TreeMap<>(), new TreeMap<>());
    }

    /** One whose prompts are the rows of this file, or else are generated. */
    protected static Workload workload(Api api, @Nullable String dataset) {
        ObjectNode workload = Json.MAPPER.createObjectNode().set("request", Json.MAPPER.valueToTree(options(api)));
        workload.putObject("prompts").put("dataset", dataset).putArray("tiers");
        return Json.MAPPER.treeToValue(workload, Workload.class);
    }

    private static RequestRecord answer(String text) {
        int[] ones = text.chars().map(_ -> 1).toArray();
        Chunks chunks = new Chunks(new long[ones.length], ones, ones, "c".repeat(ones.length));
        return new RequestRecord(
                0,
                "t",
                Prompt.of("q"),
                8,
                0,
                0,
                0,
                1,
                null,
                "length",
                text,
                "",
                "",
                null,
                ones.length,
                null,
                RequestRecord.CountSource.USAGE,
                null,
                chunks,
                null);
    }

    private static double[] margins(Ranker ranker, String answer) throws IOException, InterruptedException {
        return switch (ranker) {
            case TokenRanker byIds ->
                byIds.rank(("<q" + answer).chars().toArray(), 2).stream()
                        .mapToDouble(ranking -> ranking.top().isEmpty()
                                ? 0
                                : ranking.top().getFirst().logprob() - ranking.emittedLogprob())
                        .toArray();
            case TextRanker byText ->
                byText.rank(byText.render(Prompt.of("q")), answer(answer)).stream()
                        .mapToDouble(AnswerScore.Token::margin)
                        .toArray();
        };
    }

    private boolean isFallback(EngineDialect other) {
        return other.name().equals(Dialects.ALL.getLast().name());
    }

    @Test
    void recognizesItsEngineAndNoOtherDialectDoes() throws Exception {
        Dialects.Match match = Dialects.detect(engine().discovery());

        assertThat(match.dialect().name()).isEqualTo(dialect.name());
        assertThat(match.detected().version()).isEqualTo(VERSION);
        assertThat(match.detected().simulated()).isFalse();
        for (EngineDialect other : Dialects.ALL) {
            assertThat(other.detect(engine().discovery()).isPresent())
                    .as(other.name())
                    .isEqualTo(other.name().equals(dialect.name()) || isFallback(other));
        }
    }

    static List<String> garbage() {
        return List.of(
                "",
                "<html>",
                "null",
                "7",
                "[]",
                "{}",
                "{'data':[5],'tokens':7,'choices':[5],'logprobs':5,'models':5}",
                "{'data':{'a':[]},'tokens':['a',null],'models':[[],{'name':'m','context_length':'x'}],'meta_info':[]}",
                "{'choices':[{'prompt_logprobs':[null,null,[],{'x':1}]}],'meta_info':{'input_token_logprobs':[7,7]}}");
    }

    @ParameterizedTest
    @MethodSource("garbage")
    void takesNothingFromGarbage(String garbage) throws Exception {
        FakeEngine engine = engine().answering(garbage);

        assertThat(dialect.detect(engine.discovery()).isPresent()).isEqualTo(isFallback(dialect));
        assertThat(dialect.loadedContextTokens(engine.model())).isEmpty();
        assertThat(dialect.lengthLimit(garbage)).isEmpty();
        assertThat(dialect.resolvedSettings(_ -> garbage)).isEmpty();
        dialect.tokenizer(engine.model()).ifPresent(tokenizer -> {
            assertThatIOException().isThrownBy(() -> tokenizer.tokenize("a"));
            assertThatIOException().isThrownBy(() -> tokenizer.promptIds(Prompt.of("a"), options(Api.CHAT)));
            assertThatIOException().isThrownBy(() -> tokenizer.detokenize(new int[1]));
        });
        dialect.ranker(engine.model(), options(Api.CHAT))
                .ifPresent(ranker -> assertThatIOException().isThrownBy(() -> margins(ranker, "ab")));
    }

    @Test
    void isNotFooledByAVersionOnEveryPath() throws Exception {
        JsonNode page = Json.MAPPER.readTree("{\"version\":\"1.0\",\"data\":[{\"id\":\"m\",\"max_model_len\":9}]}");

        assertThat(dialect.detect(new Discovery(_ -> page, null)))
                .isEqualTo(isFallback(dialect) ? Optional.of(new Detected(null, 9, false)) : Optional.empty());
    }

    @ParameterizedTest
    @EnumSource
    void sendsJustTheFieldsThatItsEngineReads(Api api) {
        boolean ids = dialect.tokenDetails(new Detected(VERSION, null, false), options(api))
                .filter(TokenDetails::ids)
                .isPresent();
        ObjectNode body = Json.MAPPER.createObjectNode();
        dialect.addRequestFields(body, api, new Wishes(false, ids, 0));
        body.remove(List.of("logprobs", "top_logprobs"));
        Set<String> sent = new TreeSet<>(body.propertyNames());
        if (dialect.takesCacheSalt(api)) {
            sent.add("cache_salt");
        }
        if (dialect.streamsRunningUsage()) {
            sent.add("continuous_usage_stats");
        }
        if (dialect.traits().keepsFixedLength() != Traits.FixedLength.NO) {
            sent.add("ignore_eos");
        }

        assertThat(sent).containsExactlyInAnyOrderElementsOf(extraFields(api));
    }

    @ParameterizedTest
    @EnumSource
    void hasATokenizerWhereItsEngineHasOne(Api api) throws Exception {
        FakeEngine engine = engine();
        Tokenizer tokenizer = dialect.tokenizer(engine.model()).orElse(null);

        assertThat(tokenizer != null).isEqualTo(engine.hasRouteEndingIn("/detokenize"));
        if (tokenizer != null) {
            assertThat(tokenizer.tokenize("Hi 語")).containsExactly('H', 'i', ' ', '語');
            assertThat(tokenizer.detokenize(tokenizer.tokenize("Hi 語"))).isEqualTo("Hi 語");
            assertThat(tokenizer.promptIds(Prompt.of("Hi"), options(api))).containsExactly('<', 'H', 'i');
        }
    }

    @ParameterizedTest
    @EnumSource
    void findsTheMarginOfAWrongTokenWhereItsEngineCanRank(Api api) throws Exception {
        ModelRoutes routes = engine().model();
        Ranker ranker = dialect.ranker(routes, options(api)).orElse(null);

        assertThat(ranker == null ? ScoringMethod.TEXT : ranker.method()).isEqualTo(scoringMethod());
        if (ranker != null) {
            assertThat(margins(ranker, "aaaaa")).containsExactly(0, 0, 0, 0, 0);
            assertThat(margins(ranker, "aaba"))
                    .containsExactly(0, 0, 3 - dialect.traits().repeatPenaltyAllowance(), 0);
            assertThat(ranker instanceof TextRanker || dialect.tokenizer(routes).isPresent())
                    .as("ids need a tokenizer")
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ranksWholeAnswersWhereItRanksIds(boolean distributions) throws Exception {
        AnswerRanker ranker =
                dialect.answerRanker(engine().model(), Character::toString).orElse(null);
        assertThat(ranker != null)
                .isEqualTo(dialect.ranker(engine().model(), options(Api.CHAT)).orElse(null) instanceof TokenRanker);
        if (ranker != null) {
            int[] tokens = "<qaaba".chars().toArray();
            assertThat(ranker.rank(tokens, 2, distributions))
                    .allSatisfy(ranking -> assertThat(ranking.top())
                            .extracting(Ranking.Entry::id)
                            .startsWith(97)
                            .doesNotHaveDuplicates())
                    .extracting(Ranking::emittedLogprob)
                    .containsExactly(-1.0, -1.0, -4.0, -1.0);
            for (String garbage : garbage()) {
                AnswerRanker deceived = dialect.answerRanker(
                                engine().answering(garbage).model(), Character::toString)
                        .orElseThrow();
                assertThatIOException().isThrownBy(() -> deceived.rank(tokens, 2, distributions));
            }
        }
    }

    @Test
    void itsSwitchesCatchWhatFakesAcceptanceAndNothingElse() {
        List<Pattern> patterns = dialect.traits().fakeAcceptanceSwitches().stream()
                .map(Pattern::compile)
                .toList();
        Predicate<String> caught = text ->
                patterns.stream().anyMatch(pattern -> pattern.matcher(text).find());

        assertThat(fakingSwitches().stream().map(Secrets::maskText))
                .as("as evidence records them")
                .allMatch(caught);
        assertThat(patterns).allMatch(pattern -> fakingSwitches().stream().anyMatch(pattern.asPredicate()));
        assertThat(Stream.concat(honestSwitches().stream(), Stream.of("", "serve --port 8000", "HOME=/home")))
                .noneMatch(caught);
    }

    @Test
    void itsCountersAreSeriesThatEvidenceKeeps() {
        Map<ServerCounter, String> counters = dialect.traits().counters();

        assertThat(dialect.metricsPath()).matches("(/\\w+)+");
        assertThat(counters.isEmpty() || counters.containsKey(ServerCounter.OUTPUT_TOKENS))
                .isTrue();
        assertThat(counters.values()).doesNotHaveDuplicates();
        counters.forEach((counter, name) -> assertThat(name)
                .matches(
                        counter.name().endsWith("_HISTOGRAM")
                                ? "[a-z][\\w:]+(?<!_sum|_count|_bucket)"
                                : "[a-z][\\w:]+_total"));
    }

    @Test
    void itsCachesStayInsideASidesFolder() {
        assertThat(dialect.compileCacheFolders()).allSatisfy((variable, subfolder) -> {
            assertThat(variable).matches("[A-Z][A-Z\\d_]+");
            assertThat(subfolder).matches("[\\w-]+");
        });
    }

    @Test
    void isFoundAgainFromTheEvidenceThatItWrites() {
        Capabilities probed =
                new Capabilities(dialect.name(), null, "m", null, false, false, false, false, dialect.traits());
        Capabilities read = Json.MAPPER.readValue(Json.pretty(probed), Capabilities.class);

        assertThat(dialect.name()).matches("[a-z_]+");
        assertThat(read).isEqualTo(probed);
        assertThat(Dialects.of(read)).hasSameClassAs(dialect);
    }
}
