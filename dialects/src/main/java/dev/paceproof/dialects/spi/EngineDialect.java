package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.OptionalField;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.spec.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that is particular to one engine. The defaults are those of a plain OpenAI server, so a dialect states only where
 * its engine differs, and a new method with a default touches no other dialect.
 *
 * <p>Whatever a verdict or a figure depends on belongs in {@link #traits}, which are recorded in the evidence: the judge
 * never sees a dialect. A dialect holds no state, and takes no reply on trust, since a candidate may send anything.
 */
public interface EngineDialect {
    /** The word that evidence records. It never changes. */
    String name();

    Traits traits();

    /** The program that starts the engine, where it has one. */
    default Optional<String> program() {
        return Optional.empty();
    }

    /** Nothing unless the server is this engine. A reply counts only if it has the shape that the engine gives it. */
    Optional<Detected> detect(Discovery server) throws IOException, InterruptedException;

    /** What answers to such requests can carry. Nothing where builds differ so much that a request has to find out. */
    default Optional<TokenDetails> tokenDetails(Detected engine, RequestOptions options) {
        return Optional.empty();
    }

    /** Whether it takes {@code continuous_usage_stats}, and then counts tokens on every chunk. */
    default boolean streamsRunningUsage() {
        return false;
    }

    /** Whether {@code cache_salt} keeps a request from reusing the prefixes of those with another salt. */
    default boolean takesCacheSalt(Api api) {
        return false;
    }

    /** Adds the engine's own fields to what a phase's requests share. The wishes are those that it can meet. */
    default void addRequestFields(ObjectNode body, Api api, Wishes wishes) {}

    /** Says the same in other words, in a finished body whose fields the engine would refuse together. */
    default void rephrase(ObjectNode body) {}

    /** The penalties and filters that it acts on, and any cache switch but {@code cache_salt}. A trial tries each before it relies on it. */
    default Set<OptionalField> honouredFields(Api api) {
        return Set.of(
                OptionalField.PRESENCE_PENALTY,
                OptionalField.FREQUENCY_PENALTY,
                OptionalField.REPETITION_PENALTY,
                OptionalField.TOP_K,
                OptionalField.TOP_P,
                OptionalField.MIN_P);
    }

    /** The length in tokens that a refusal names as the server's limit. It may be less than the context, and a prompt must stay under it. */
    default Optional<Integer> lengthLimit(String refusal) {
        return LengthRefusal.limitAfter(refusal, LengthRefusal.USUAL);
    }

    /** What the server says that it resolved, without what changes as it serves. The caller masks and bounds it. */
    default ObjectNode resolvedSettings(SettingPages pages) throws InterruptedException {
        return Json.MAPPER.createObjectNode();
    }

    /** Whether the requests in flight may share one context, so that together they can overflow it and fail. */
    default boolean sharesContext() {
        return false;
    }

    /** False for an engine that hangs up after an answer without saying so. */
    default boolean keepsConnections() {
        return true;
    }

    /** Where it serves its Prometheus page. */
    default String metricsPath() {
        return "/metrics";
    }

    /** Nothing is sent, and a given build may lack the routes. */
    default Optional<Tokenizer> tokenizer(ModelRoutes routes) {
        return Optional.empty();
    }

    /** How it scores a given answer as a baseline. Nothing is sent, and a given build may lack the routes. */
    default Optional<Ranker> ranker(ModelRoutes routes, RequestOptions options) {
        return Optional.empty();
    }

    /** The same for ids, after a prompt of any length and with whole distributions. It needs the tokenizer too. */
    default Optional<AnswerRanker> answerRanker(ModelRoutes routes, AnswerRanker.Pieces pieces) {
        return Optional.empty();
    }

    /** Whether a stream can list its ids in an event of their own at its end, where its chunks cannot carry them. */
    default boolean givesIdsAtTheEnd() {
        return false;
    }

    /** The context length of a server that has answered a request, where probing could not learn it before. */
    default Optional<Integer> loadedContextTokens(ModelRoutes routes) throws InterruptedException {
        return Optional.empty();
    }

    /** Its flags that are worth a search on a host with that many cores. One that a release lacks only costs a failed launch. */
    default List<Knob> knobs(int cores) {
        return List.of();
    }

    /** Variables that it sets anew at each launch, and that say nothing of what runs. */
    default Set<String> perLaunchVariables() {
        return Set.of();
    }

    /** The variables that say where it keeps compiled kernels, each with a subfolder of a side's cache. */
    default Map<String, String> compileCacheFolders() {
        return Map.of();
    }

    /** Whole sentences on what may spoil a bench of this workload. */
    default List<String> warnings(Workload workload, ServerRoutes server) {
        return List.of();
    }
}
