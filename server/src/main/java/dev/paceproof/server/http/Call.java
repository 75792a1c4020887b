package dev.paceproof.server.http;

import static java.util.Objects.requireNonNull;

import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.Slice;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.input.Value;
import io.javalin.http.Context;
import java.io.IOException;
import tools.jackson.core.JacksonException;

/** One request. */
public record Call(Context context, Access access) {
    public static final int MAX_JSON_BYTES = 64 << 10;
    public static final int DEFAULT_PAGE = 50;
    public static final int LARGEST_PAGE = 200;

    public String id() {
        return context.pathParam("id");
    }

    public Slice.Request page() {
        return new Slice.Request(number("offset", 0, 0, 100_000_000), number("limit", DEFAULT_PAGE, 1, LARGEST_PAGE));
    }

    /** For a page with several lists, each of which has its own offset. */
    public Slice.Request page(String parameter, int limit) {
        return new Slice.Request(number(parameter, 0, 0, 100_000_000), limit);
    }

    private int number(String parameter, int usual, int least, int most) {
        String text = context.queryParam(parameter);
        try {
            return text == null ? usual : Value.ofFlag(parameter, text).integer(least, most);
        } catch (InputException e) {
            throw new Refusal(Refusal.Code.BAD_REQUEST, requireNonNull(e.getMessage()));
        }
    }

    public byte[] bytes(int limit) throws IOException {
        byte[] body = context.req().getContentLengthLong() > limit
                ? null
                : context.req().getInputStream().readNBytes(limit + 1);
        if (body == null || body.length > limit) {
            throw new Refusal(
                    Refusal.Code.TOO_LARGE,
                    "The request is larger than the limit of " + Format.count((long) limit) + " bytes.");
        }
        return body;
    }

    public <T> T json(Class<T> type) throws IOException {
        try {
            return Json.MAPPER.treeToValue(
                    Json.MAPPER.readTree(bytes(MAX_JSON_BYTES)).asObject(), type);
        } catch (JacksonException e) {
            throw new Refusal(
                    Refusal.Code.BAD_REQUEST, "The body is not the JSON object that /openapi.json describes.");
        }
    }

    public boolean byOperator() {
        return access.isOperator(context);
    }
}
