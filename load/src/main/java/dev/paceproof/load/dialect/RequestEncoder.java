package dev.paceproof.load.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.JsonBytes;
import dev.paceproof.evidence.requests.OptionalField;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.Terms;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.http.RequestHead;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.PlannedRequest;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes the bytes of one phase's generation requests, in the server's dialect. Thread-safe. */
public final class RequestEncoder {
    static final String IGNORE_EOS = "ignore_eos";
    static final String STREAM_OPTIONS = "stream_options";
    static final String MAX_TOKENS = "max_tokens";
    static final String CACHE_SALT = "cache_salt";

    private final RequestHead head;
    private final RequestOptions options;
    private final Capabilities capabilities;
    private final Wishes wishes;
    private final EngineDialect dialect;
    private final String lengthField;
    private final boolean salts;
    private final Predicate<String> leftOut;
    private final SortedMap<String, String> sent = new TreeMap<>();
    // Not from the seed: a second run with the same seed must find nothing in the cache.
    private final String salt = UUID.randomUUID().toString();
    private final AtomicLong salted = new AtomicLong();
    /** The fields that every request shares, without the closing brace. */
    private final byte[] shared;

    public RequestEncoder(Server server, Capabilities capabilities, RequestOptions options, Wishes wishes) {
        this(server, capabilities, options, wishes, server::refuses);
    }

    RequestEncoder(
            Server server,
            Capabilities capabilities,
            RequestOptions options,
            Wishes wishes,
            Predicate<String> refused) {
        this.options = options;
        this.capabilities = capabilities;
        this.dialect = Dialects.of(capabilities);
        this.wishes = new Wishes(
                wishes.sharesPrefixes(),
                wishes.tokenIds() && capabilities.tokenIds(),
                capabilities.logprobs() ? wishes.topLogprobs() : 0);
        Terms terms = capabilities.terms();
        this.salts = terms != null
                ? terms.sends(OptionalField.CACHE_SALT)
                : dialect.takesCacheSalt(options.api()) && !refused.test(CACHE_SALT);
        this.head = server.postHead(
                requireNonNullElse(options.path(), server.apiPath(chat() ? "/chat/completions" : "/completions")),
                options.headers());
        this.lengthField = refused.test(MAX_TOKENS) ? "max_completion_tokens" : MAX_TOKENS;
        leftOut = terms == null
                ? refused
                : field -> terms.fields().stream().noneMatch(each -> each.word().equals(field));
        ObjectNode fields = fields(options);
        if (terms != null) {
            noteSent(fields, terms);
        }
        this.shared = unclosed(fields);
    }

    private static byte[] unclosed(ObjectNode fields) {
        byte[] object = Json.MAPPER.writeValueAsBytes(fields);
        return Arrays.copyOf(object, object.length - 1);
    }

    /** A request's body as a plain OpenAI server would get it, with no secret, for a dry run. */
    public static JsonNode preview(Workload workload, PlannedRequest request) {
        Workload masked = Secrets.mask(workload);
        Capabilities any = new Capabilities(
                Dialects.plain().name(),
                null,
                requireNonNullElse(workload.model(), Probe.UNNAMED_MODEL),
                null,
                false,
                false,
                false,
                false);
        try (Server nowhere = Server.at(URI.create("http://localhost"), new TreeMap<>())) {
            return Json.MAPPER.readTree(new RequestEncoder(nowhere, any, masked.request(), new Wishes(false, false, 0))
                    .body(request.prompt(), request.maxTokens(), 0));
        }
    }

    /** Paceproof's own fields with their values, and how it connects. It is empty for a server that is asked on no terms. */
    public SortedMap<String, String> sent() {
        return Collections.unmodifiableSortedMap(sent);
    }

    private void noteSent(ObjectNode fields, Terms terms) {
        fields.propertyStream()
                .filter(field -> ours(field.getKey()) && !field.getKey().equals("model"))
                .forEach(field -> sent.put(field.getKey(), field.getValue().toString()));
        if (salts && ours(CACHE_SALT)) {
            sent.put(CACHE_SALT, wishes.sharesPrefixes() ? "one for the phase" : PhaseRecord.EACH_REQUEST);
        }
        sent.put("(connections)", terms.reusesConnections() ? "reused" : PhaseRecord.EACH_REQUEST);
    }

    /** A cache switch goes to every side or to none. Penalties and filters are neutral, unless they are set. */
    private void applyTerms(ObjectNode body, Terms terms, RequestOptions options) {
        body.remove(OptionalField.CACHE_PROMPT.word());
        if (terms.sends(OptionalField.CACHE_PROMPT)) {
            body.put(OptionalField.CACHE_PROMPT.word(), wishes.sharesPrefixes());
        }
        Set<OptionalField> synonyms = Set.of(OptionalField.REPETITION_PENALTY, OptionalField.REPEAT_PENALTY);
        boolean repetitionSet =
                synonyms.stream().anyMatch(field -> options.extraBody().containsKey(field.word()));
        for (OptionalField field : terms.fields()) {
            if (!body.hasNonNull(field.word()) && !(repetitionSet && synonyms.contains(field))) {
                field.neutral().ifPresent(value -> body.set(field.word(), value));
            }
        }
    }

    /** Every field but the prompt, the length and the salt, under the workload's options or a row's. */
    private ObjectNode fields(RequestOptions options) {
        Terms terms = capabilities.terms();

        ObjectNode body = Json.MAPPER
                .createObjectNode()
                .put("model", capabilities.model())
                .put("stream", options.stream());
        if (options.stream() && !leftOut.test(STREAM_OPTIONS)) {
            ObjectNode usage = body.putObject(STREAM_OPTIONS).put("include_usage", true);
            if (terms != null ? terms.runningUsage() : dialect.streamsRunningUsage()) {
                usage.put("continuous_usage_stats", true);
            }
        }
        body.put("temperature", options.temperature())
                .put("top_p", options.topP())
                .put("top_k", options.topK());
        if (options.fixedLength()
                && capabilities.traits().keepsFixedLength() != Traits.FixedLength.NO
                && !leftOut.test(IGNORE_EOS)) {
            body.put(IGNORE_EOS, true);
        }
        if (wishes.topLogprobs() > 0) {
            Wishes.askForLogprobs(body, options.api(), wishes.topLogprobs());
        }
        dialect.addRequestFields(body, options.api(), wishes);
        if (terms != null) {
            applyTerms(body, terms, options);
        }
        options.extraBody().forEach(body::set);
        if (body.path("n").asInt(1) != 1) {
            throw new InputException("Paceproof times one answer to a request; remove n from the extra body fields.");
        }
        body.removeNulls();
        dialect.rephrase(body);
        // So that there is always a field for the others to follow.
        body.putIfAbsent("stream", body.booleanNode(false));
        return body;
    }

    public byte[] encode(Prompt prompt, int maxTokens) {
        return head.with(body(prompt, maxTokens, 0));
    }

    public byte[] encode(PlannedRequest request) {
        return head.with(body(request.prompt(), request.maxTokens(), request.round()), request.index());
    }

    private byte[] body(Prompt prompt, int maxTokens, int round) {
        JsonBytes body =
                new JsonBytes().raw(prompt.fields() == null ? shared : unclosed(fields(prompt.askedWith(options))));
        if (chat() && ours("messages")) {
            body.raw(",\"messages\":").messages(prompt);
        } else if (!chat() && ours("prompt")) {
            body.raw(",\"prompt\":").string(prompt.text());
        }
        if (ours(lengthField)) {
            body.raw(",\"").raw(lengthField).raw("\":").number(maxTokens);
        }
        if (salts && ours(CACHE_SALT)) {
            body.raw(",\"cache_salt\":")
                    .string((wishes.sharesPrefixes() ? round : salted.incrementAndGet()) + "-" + salt);
        }
        return body.raw("}").toArray();
    }

    /** Where its requests go, without the query, which may hold a key. */
    public String path() {
        return head.path();
    }

    /** Masks the requests' credentials in what a server said. */
    public String redact(String text) {
        return head.redact(text);
    }

    private boolean ours(String field) {
        return !options.extraBody().containsKey(field);
    }

    private boolean chat() {
        return options.api() == Api.CHAT;
    }
}
