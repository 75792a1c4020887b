package dev.paceproof.checks.ask;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.ReasoningMarks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Finds out whether a model reasons before it answers, for how long, and whether that can be switched off. */
final class ThinkingProbe {
    private static final int GLANCE_TOKENS = 32;

    /** A model that never closes its reasoning costs this long, once, or the fewest tokens if they take longer. */
    private static final double PATIENCE_SECONDS = 30;

    private static final int FEWEST_AWAITED_TOKENS = 256;
    private static final int MOST_AWAITED_TOKENS = 4096;

    /** Room costs nothing where the model stops by itself, and other questions take more of it than a canary does. */
    private static final int LEAST_ROOM_TOKENS = 1024;

    /** No canary needs so long an answer, so a model that writes one would fill any room that it is given. */
    private static final int RAMBLING_TOKENS = 192;

    private static final int LEAST_TIGHT_ROOM_TOKENS = 32;

    private static final int TEMPLATE_END_TOKENS = 8;

    private static final Map.Entry<String, JsonNode> BY_TEMPLATE =
            Map.entry("chat_template_kwargs", Json.MAPPER.createObjectNode().put("enable_thinking", false));
    private static final Map.Entry<String, JsonNode> BY_EFFORT =
            Map.entry("reasoning_effort", JsonNodeFactory.instance.stringNode("none"));

    /** Both come first, so that two engines which each honour one of them end up with the same. */
    private static final List<Map<String, JsonNode>> SWITCHES =
            List.of(Map.ofEntries(BY_TEMPLATE, BY_EFFORT), Map.ofEntries(BY_TEMPLATE), Map.ofEntries(BY_EFFORT));

    /** How a model thinks, and how many tokens that took for one canary. */
    record Found(Thinking thinking, int reasoningTokens) {
        static final Found NONE = new Found(Thinking.NONE, 0);
    }

    private final Server server;
    private final Capabilities engine;
    private final RequestOptions options;
    private final Prompt question;
    private final List<Task> canaries;
    private final Duration timeout;
    private final int givenTokens;
    private final int mostTokens;

    ThinkingProbe(Server server, Capabilities engine, Workload workload, Checks checks) {
        this.server = server;
        this.engine = engine;
        this.options = workload.request().forCheck(workload.request().stream(), 0, Map.of());
        this.question = Prompt.of(checks.canaries().getFirst().question());
        this.canaries = checks.canaries();
        this.timeout = Duration.ofMillis(workload.timeoutMs());
        this.givenTokens = checks.reasoningTokens();
        this.mostTokens = requireNonNullElse(engine.contextTokens(), Integer.MAX_VALUE) / 2;
    }

    /** Only a side that sets the room for the others need be waited for until its reasoning ends. */
    Found find(boolean awaitsEnd) throws InterruptedException {
        RequestRecord answer = ask(options, GLANCE_TOKENS);
        Thinking.Form form = formOf(answer);
        boolean mayBeOpened = form == Thinking.Form.NONE && cutOff(answer) && options.api() == RequestOptions.Api.CHAT;
        Optional<Boolean> opened = mayBeOpened ? templateOpensReasoning() : Optional.of(false);
        if (opened.orElse(false)) {
            form = Thinking.Form.OPENED_TAGS;
        }
        if (awaitsEnd
                && (opened.isEmpty() || (form != Thinking.Form.NONE && cutOff(answer) && !closed(form, answer)))) {
            answer = ask(options, awaitedTokens(answer));
            form = form == Thinking.Form.NONE ? formOf(answer) : form;
        }
        if (form == Thinking.Form.NONE) {
            return Found.NONE;
        }
        boolean closed = closed(form, answer);
        int reasoningTokens = reasoningTokens(form, answer);
        if (givenTokens > 0) {
            return new Found(new Thinking(form, givenTokens, new TreeMap<>()), reasoningTokens);
        }
        // A power of two, so that sides which think a little differently still agree.
        int tight = Math.max(LEAST_TIGHT_ROOM_TOKENS, 4 * Integer.highestOneBit(reasoningTokens));
        boolean spares = tight < LEAST_ROOM_TOKENS && closed && awaitsEnd && rambles(form, tight);
        int room = Math.min(mostTokens, spares ? tight : Math.max(LEAST_ROOM_TOKENS, tight));
        return new Found(new Thinking(form, closed ? room : 0, workingSwitch(form)), reasoningTokens);
    }

    /** Whether every canary's reasoning ends well within this room, and some answer then goes on and on. */
    private boolean rambles(Thinking.Form form, int roomTokens) throws InterruptedException {
        boolean rambles = false;
        for (Task canary : canaries) {
            int limit = roomTokens + canary.maxTokens() + (rambles ? 0 : RAMBLING_TOKENS);
            RequestRecord answer = ask(options, Prompt.of(canary.question()), limit);
            if (!closed(form, answer) || 4 * reasoningTokens(form, answer) > 3 * roomTokens) {
                return false;
            }
            rambles |= cutOff(answer);
        }
        return rambles;
    }

    /** By the reasoning's share of the text, since few engines count it apart. */
    private static int reasoningTokens(Thinking.Form form, RequestRecord answer) {
        double answerShare = closed(form, answer)
                ? ReasoningMarks.answer(answer).length()
                        / (double) answer.output().length()
                : 0;
        return (int) Math.ceil((1 - answerShare) * answer.outputTokens());
    }

    private int awaitedTokens(RequestRecord glance) {
        double tokensPerSecond = glance.outputTokens() * 1e6 / Math.max(1, glance.endedUs() - glance.sentUs());
        long wanted = givenTokens > 0
                ? givenTokens
                : Math.clamp((long) (tokensPerSecond * PATIENCE_SECONDS), FEWEST_AWAITED_TOKENS, MOST_AWAITED_TOKENS);
        return (int) Math.max(GLANCE_TOKENS, Math.min((double) wanted, tokensPerSecond * timeout.toSeconds() / 2));
    }

    private SortedMap<String, JsonNode> workingSwitch(Thinking.Form form) throws InterruptedException {
        for (Map<String, JsonNode> fields :
                options.api() == RequestOptions.Api.CHAT ? SWITCHES : List.<Map<String, JsonNode>>of()) {
            Thinking switched = new Thinking(form, 0, new TreeMap<>(fields));
            RequestRecord answer = ask(switched.brief(options), GLANCE_TOKENS);
            boolean atOnce = answer.completed()
                    && answer.reasoning().isBlank()
                    && !switched.answer(answer).isBlank();
            if (atOnce
                    && (form == Thinking.Form.OPENED_TAGS
                            ? !cutOff(answer) && formOf(answer) == Thinking.Form.NONE
                            : formOf(answer) == Thinking.Form.NONE)) {
                return switched.switchOff();
            }
        }
        return new TreeMap<>();
    }

    /** Nothing where the server does not show its rendered prompt. */
    private Optional<Boolean> templateOpensReasoning() throws InterruptedException {
        Tokenizer tokenizer = Dialects.tokenizer(server, engine).orElse(null);
        if (tokenizer == null) {
            return Optional.empty();
        }
        try {
            int[] ids = tokenizer.promptIds(question, options);
            return Optional.of(ReasoningMarks.endsOpen(tokenizer.detokenize(
                    Arrays.copyOfRange(ids, Math.max(0, ids.length - TEMPLATE_END_TOKENS), ids.length))));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static Thinking.Form formOf(RequestRecord answer) {
        if (!answer.reasoning().isBlank()) {
            return Thinking.Form.FIELD;
        }
        if (ReasoningMarks.opens(answer.text())) {
            return Thinking.Form.TAGS;
        }
        return ReasoningMarks.closes(answer.text()) ? Thinking.Form.OPENED_TAGS : Thinking.Form.NONE;
    }

    private static boolean closed(Thinking.Form form, RequestRecord answer) {
        return answer.completed() && !new Thinking(form, 0, new TreeMap<>()).endedInReasoning(answer);
    }

    private static boolean cutOff(RequestRecord answer) {
        return answer.completed() && "length".equals(answer.finishReason());
    }

    private RequestRecord ask(RequestOptions request, int maxTokens) throws InterruptedException {
        return ask(request, question, maxTokens);
    }

    private RequestRecord ask(RequestOptions request, Prompt prompt, int maxTokens) throws InterruptedException {
        return OneRequest.send(server, engine, request, prompt, Math.clamp(mostTokens, 1, maxTokens), timeout);
    }
}
