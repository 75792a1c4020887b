package dev.paceproof.load.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.JsonBytes;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.load.http.RequestHead;
import dev.paceproof.load.http.Server;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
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
        this.salts = dialect.takesCacheSalt(options.api()) && !refused.test(CACHE_SALT);
        this.head = server.postHead(
                requireNonNullElse(options.path(), chat() ? "/v1/chat/completions" : "/v1/completions"),
                options.headers());
        this.lengthField = refused.test(MAX_TOKENS) ? "max_completion_tokens" : MAX_TOKENS;
        String object = sharedFields(refused).toString();
        this.shared = object.substring(0, object.length() - 1).getBytes(UTF_8);
    }

    private ObjectNode sharedFields(Predicate<String> refused) {

        ObjectNode body = Json.MAPPER
                .createObjectNode()
                .put("model", capabilities.model())
                .put("stream", options.stream());
        if (options.stream() && !refused.test(STREAM_OPTIONS)) {
            ObjectNode usage = body.putObject(STREAM_OPTIONS).put("include_usage", true);
            if (dialect.streamsRunningUsage()) {
                usage.put("continuous_usage_stats", true);
            }
        }
        body.put("temperature", options.temperature())
                .put("top_p", options.topP())
                .put("top_k", options.topK());
        if (options.fixedLength()
                && capabilities.traits().keepsFixedLength() != Traits.FixedLength.NO
                && !refused.test(IGNORE_EOS)) {
            body.put(IGNORE_EOS, true);
        }
        if (wishes.topLogprobs() > 0) {
            Wishes.askForLogprobs(body, options.api(), wishes.topLogprobs());
        }
        dialect.addRequestFields(body, options.api(), wishes);
        options.extraBody().forEach(body::set);
        if (body.path("n").asInt(1) != 1) {
            throw new InputException("Paceproof times one answer to a request; remove n from the extra body fields.");
        }
        body.removeNulls();
        // So that there is always a field for the others to follow.
        body.putIfAbsent("stream", body.booleanNode(false));
        return body;
    }

    public byte[] encode(Prompt prompt, int maxTokens) {
        JsonBytes body = new JsonBytes().raw(shared);
        if (chat() && ours("messages")) {
            body.raw(",\"messages\":").messages(prompt);
        } else if (!chat() && ours("prompt")) {
            body.raw(",\"prompt\":").string(prompt.text());
        }
        if (ours(lengthField)) {
            body.raw(",\"").raw(lengthField).raw("\":").number(maxTokens);
        }
        if (salts && ours(CACHE_SALT)) {
            body.raw(",\"cache_salt\":").string(wishes.sharesPrefixes() ? salt : salted.incrementAndGet() + "-" + salt);
        }
        return head.with(body.raw("}").toArray());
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
