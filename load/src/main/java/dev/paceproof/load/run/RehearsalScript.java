package dev.paceproof.load.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What is said in a rehearsal. It varies as real servers do, since the compiler leaves out a branch that it has never
 * seen taken, and would have to start again in the middle of the run.
 */
final class RehearsalScript {
    private static final int SLOTS = 16;
    private static final int LONGEST = 400;
    private static final String HEAD =
            "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n";
    private static final List<String> WORDS = List.of(
            " the",
            ",",
            " quick",
            "\\n\\n",
            " naïve",
            " \\\"",
            "語",
            "\\u00e9",
            " counterintuitively",
            "🙂",
            " of",
            "7");

    private RehearsalScript() {}

    static RequestPlan plan(int requests) {
        return new ListPlan(
                IntStream.range(0, requests)
                        .mapToObj(i -> new PlannedRequest(
                                i,
                                "rehearsal",
                                Prompt.of("Tell a \"short\" story.\n".repeat(1 + i % 8)),
                                i % 4 == 0 ? LONGEST : 1,
                                i % 16 == 0 ? Long.valueOf(i) : null,
                                null))
                        .toList(),
                SLOTS);
    }

    /** Mostly one token in one write; then a write to a token; then long answers, cut anywhere. */
    static List<List<String>> responses(Api api) {
        List<List<String>> responses = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            List<String> pieces = pieces(api, i == 0 ? LONGEST : i < 4 ? 8 : 1, i % 2 == 1, i);
            String whole = String.join("", pieces);
            int cut = whole.indexOf("created", whole.length() / 2);
            responses.add(
                    i == 0 ? List.of(whole.substring(0, cut), whole.substring(cut)) : i < 4 ? pieces : List.of(whole));
        }
        return responses;
    }

    private static List<String> pieces(Api api, int tokens, boolean runningUsage, int variant) {
        List<String> pieces = new ArrayList<>(List.of(HEAD));
        if (variant % 3 == 1) {
            pieces.add(event(choice(api, "", "null"), ",\"usage\":null"));
        }
        for (int i = 1; i <= tokens; i++) {
            String choice = choice(api, WORDS.get((variant + i) % WORDS.size()), i == tokens ? "\"length\"" : "null");
            pieces.add(event(choice, runningUsage ? usage(i) : ""));
        }
        pieces.add(event("", usage(tokens)) + chunk("[DONE]") + "0\r\n\r\n");
        return pieces;
    }

    private static String choice(Api api, String text, String finishReason) {
        return "{\"index\":0,"
                + (api == Api.CHAT ? "\"delta\":{\"content\":\"" + text + "\"}" : "\"text\":\"" + text + "\"")
                + ",\"logprobs\":null,\"finish_reason\":" + finishReason + "}";
    }

    private static String usage(int tokens) {
        return ",\"usage\":{\"prompt_tokens\":20,\"total_tokens\":" + (20 + tokens) + ",\"completion_tokens\":" + tokens
                + "}";
    }

    private static String event(String choice, String usage) {
        return chunk(
                "{\"id\":\"cmpl-1\",\"object\":\"chunk\",\"created\":1700000000,\"model\":\"rehearsal\",\"choices\":["
                        + choice + "]" + usage + "}");
    }

    private static String chunk(String data) {
        String event = "data: " + data + "\n\n";
        return Integer.toHexString(event.getBytes(UTF_8).length) + "\r\n" + event + "\r\n";
    }
}
