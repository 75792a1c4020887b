package dev.paceproof.load.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Seeded events: mostly what servers send, with every kind of value in every place now and then. */
final class RandomEvents {
    private static final String[] PIECES = {
        "a", " the", "é", "語", "🙂", "\\n", "\\\"", "\\\\", "\\/", "\\u00e9", "\\ud83d", "}", ",", "data: ", "\\u0000"
    };
    private static final String[] ODD = {
        "null",
        "true",
        "false",
        "0",
        "-0",
        "-1",
        "1.0",
        "1e2",
        "1E+999",
        "2147483648",
        "007",
        "[]",
        "{}",
        "[{}]",
        "\"\"",
        "\"error\"",
        "[1,[2,{\"a\":null}]]",
        "{\"content\":\"x\"}",
        "[".repeat(20) + "]".repeat(20)
    };
    private static final byte[] DAMAGE = "\"\\{}[],: \n\r\t\0u0-.e".getBytes(UTF_8);

    private final Random random;

    RandomEvents(long seed) {
        random = new Random(seed);
    }

    String text() {
        return IntStream.range(0, random.nextInt(4)).mapToObj(i -> pick(PIECES)).collect(joining("", "\"", "\""));
    }

    /** Puts new text and numbers into a shape. */
    String filled(String shape, String text) {
        return Pattern.compile("#")
                .matcher(shape)
                .replaceAll(hole -> random.nextInt(40) == 0 ? pick(ODD) : number())
                .replace("@", text);
    }

    /** With {@code @} where the content goes, and {@code #} for each number that varies along a stream. */
    String shape() {
        String delta = object(
                "content",
                "@",
                rare("reasoning"),
                text(),
                rare("reasoning_content"),
                text(),
                "role",
                "\"assistant\"",
                rare("tool_calls"),
                pick(
                        "null",
                        "[]",
                        "[{\"function\":{\"name\":\"f\"}}]",
                        "[" + object("index", "0", "function", object("arguments", "@", rare("name"), text())) + "]"),
                random.nextInt(30) == 0 ? "thinking" : rare("name"),
                text(),
                rare("refusal"),
                pick("null", text()),
                rare("function_call"),
                "null");
        String choice = object(
                "index",
                random.nextInt(20) == 0 ? "1" : "0",
                pick("delta", "delta", "message"),
                delta,
                rare("message"),
                "{}",
                rare("text"),
                text(),
                "logprobs",
                random.nextInt(4) > 0
                        ? "null"
                        : object(
                                "content",
                                "["
                                        + object(
                                                "id",
                                                "#",
                                                "token",
                                                "@",
                                                "logprob",
                                                "-0.#",
                                                "top_logprobs",
                                                "[{\"id\":#,\"bytes\":[#,1]}]")
                                        + "]"),
                "finish_reason",
                pick("null", "null", "\"stop\""),
                rare("token_ids"),
                pick("[#]", "[ #, # ]", "[" + "#,".repeat(12) + "#]"));
        String usage = object(
                rare("reasoning_tokens"),
                "#",
                rare("completion_tokens_details"),
                "{\"reasoning_tokens\":#}",
                random.nextInt(30) == 0 ? "output_tokens" : rare("total_tokens"),
                "#",
                "prompt_tokens",
                number(),
                "completion_tokens",
                "#",
                "total_tokens",
                "#",
                "prompt_tokens_details",
                object("cached_tokens", number()));
        return object(
                "id",
                text(),
                "object",
                "\"chunk\"",
                "created",
                pick("1700000000", "-1.5e-3"),
                "choices",
                "[" + choice + "]",
                rare("usage"),
                usage,
                rare("error"),
                "null",
                rare("timings"),
                pick("null", "{\"cache_n\":3}"));
    }

    private String object(String... keysAndValues) {
        List<String> members = new ArrayList<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            if (keysAndValues[i] == null) {
                continue;
            }
            String key = '"' + keysAndValues[i] + pick("\":", "\":", "\" : ");
            int luck = random.nextInt(60);
            if (luck > 1) {
                members.add(key + keysAndValues[i + 1]);
            }
            if (luck == 1 || luck == 2) {
                members.add(key + pick(ODD));
            }
        }
        Collections.shuffle(members, random);
        return "{" + String.join(",", members) + "}";
    }

    private String rare(String key) {
        return random.nextInt(4) == 0 ? key : null;
    }

    private String number() {
        return String.valueOf(random.nextInt(30));
    }

    private String pick(String... options) {
        return options[random.nextInt(options.length)];
    }

    /** One time in {@code oneIn}, a byte is changed, added or removed. */
    byte[] damaged(String text, int oneIn) {
        byte[] bytes = text.getBytes(UTF_8);
        if (random.nextInt(oneIn) != 0) {
            return bytes;
        }
        int at = random.nextInt(bytes.length);
        int kind = random.nextInt(3);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, at);
        if (kind > 0) {
            out.write(random.nextBoolean() ? DAMAGE[random.nextInt(DAMAGE.length)] : random.nextInt(256));
        }
        int rest = kind == 1 ? at : at + 1;
        out.write(bytes, rest, bytes.length - rest);
        return out.toByteArray();
    }
}
