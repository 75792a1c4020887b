package dev.paceproof.load.dataset.row;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RowFields;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Prompts.DatasetFormat;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.dataset.table.BadRow;
import dev.paceproof.load.dataset.table.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a {@link Row} of one entry, whichever kind of file it came from. */
public final class RowReader {
    /** A limit as high as this is seldom meant to be reached. */
    private static final int GENEROUS_LIMIT_TOKENS = 1024;

    private static final RowFields NO_FIELDS = new RowFields(Collections.emptySortedMap(), false);

    private final Prompts prompts;
    private final DatasetOptions options;
    private final boolean timed;

    /** A run that the first release began goes on with the requests that it had. */
    private final boolean textOnly;

    private final Remarks remarks = new Remarks();
    private final Images images;
    private final Messages messages;
    private Row.Shape shape = Row.Shape.PROMPT;

    private RowReader(Prompts prompts, boolean timed, Path file) {
        this.prompts = prompts;
        this.timed = timed;
        options = prompts.options();
        textOnly = prompts.reading() == null;
        images = new Images(file, options.embedImages(), remarks);
        messages = new Messages(images, remarks, textOnly);
    }

    /**
     * A malformed row is an {@link InputException}.
     *
     * @param timed whether its time is wanted; one that nobody uses cannot be wrong
     */
    public static Row read(Entry entry, Prompts prompts, boolean timed) {
        try {
            return new RowReader(prompts, timed, entry.file()).read(entry.values());
        } catch (BadRow e) {
            throw entry.error(e);
        }
    }

    private Row read(JsonNode values) {
        if (values.isMissingNode()) {
            return new Row(shape, List.of(), null, "", remarks);
        }
        JsonNode object = values.isString() || values.isArray()
                ? Json.MAPPER.createObjectNode().set(values.isArray() ? "messages" : "prompt", values)
                : values;
        Members row = new Members(textOnly ? object : withChatBody(object), options.columns());
        if (!options.where().entrySet().stream()
                .allMatch(wanted -> row.named(wanted.getKey())
                        .map(row::take)
                        .filter(member -> Values.matches(member.value(), wanted.getValue()))
                        .isPresent())) {
            remarks.add("--where passed over %s.");
            return new Row(shape, List.of(), null, "", remarks);
        }
        boolean spans = allows(DatasetFormat.OTEL)
                && Spans.is(object)
                && row.peek(Part.PROMPT).isEmpty()
                && row.peek(Part.MESSAGES).isEmpty();
        List<Turn> turns = spans ? spans(object, row) : turns(row);
        String category = category(row);
        String session = spans
                ? Spans.session(object)
                : row.peek(Part.SESSION_ID)
                        .map(member -> member.value().toString())
                        .orElse(null);
        if (prompts.facts().groupedSessions() || turns.size() > 1) {
            row.take(Part.SESSION_ID);
        }
        row.left().forEach(member -> remarks.unsent(member.key()));
        return new Row(shape, turns, session, category, remarks);
    }

    private JsonNode withChatBody(JsonNode row) {
        for (Map.Entry<String, JsonNode> member : row.properties()) {
            if (member.getKey().matches("body|payload|request")
                    && Members.json(member.getValue()) instanceof ObjectNode body
                    && ResponsesBody.is(body)) {
                shape = Row.Shape.RESPONSES;
                return row.deepCopy().asObject().set(member.getKey(), ResponsesBody.asChat(body, remarks));
            }
        }
        if (row instanceof ObjectNode body && !row.has("instruction") && ResponsesBody.is(body)) {
            shape = Row.Shape.RESPONSES;
            return ResponsesBody.asChat(body, remarks);
        }
        return row;
    }

    private String category(Members row) {
        DatasetOptions.Tiering tiering = options.tiering();
        Optional<Members.Member> column = tiering != null
                ? tiering.byLength() ? Optional.empty() : row.named(tiering.by())
                : shape == Row.Shape.TURNS ? row.peek(Part.CATEGORY) : Optional.empty();
        if (tiering == null && column.isEmpty() && row.take(Part.CATEGORY).isPresent()) {
            remarks.add("The category of %s was not used. Add --tier-by category for figures by category.");
        }
        return column.map(row::take)
                .map(member -> Format.shortened(member.text().strip(), 80))
                .orElse("");
    }

    private List<Turn> spans(JsonNode object, Members row) {
        shape = Row.Shape.SPANS;
        row.left().stream()
                .filter(member -> !object.has("spans") || member.key().equals("spans"))
                .forEach(row::take);
        return new Spans(messages, remarks).turns(object);
    }

    private List<Turn> turns(Members row) {
        if (allows(DatasetFormat.MESSAGES) && row.peek(Part.MESSAGES).isPresent()) {
            return history(messages.read(row.take(Part.MESSAGES).orElseThrow().json()), row);
        }
        if (allows(DatasetFormat.SHAREGPT)
                && row.peek(Part.CONVERSATION)
                        .filter(member -> !member.inBody() || member.json().isArray())
                        .isPresent()) {
            return shareGpt(row);
        }
        Members.Member prompt = row.peek(Part.PROMPT)
                .filter(_ -> allows(DatasetFormat.JSONL) || allows(DatasetFormat.TURNS))
                .orElse(null);
        if (prompt != null && Messages.isList(prompt.value())) {
            return history(messages.read(row.take(prompt).value()), row);
        }
        Members.Member list = row.peek(Part.TURNS)
                .filter(member -> allows(DatasetFormat.TURNS) && member.json().isArray())
                .orElse(null);
        boolean listOfTurns = prompt != null
                && prompt.value().path(0).isString()
                && !prompt.plainKey().equals("texts");
        if (listOfTurns || (prompt == null && list != null)) {
            return listed(row.take(requireNonNull(listOfTurns ? prompt : list)).json(), row);
        }
        if (prompt != null
                || (allows(DatasetFormat.MOONCAKE)
                        && row.peek(Part.INPUT_TOKENS).isPresent())) {
            return List.of(single(row));
        }
        throw new BadRow("the row has no prompt; its keys are %s. Give it %s."
                .formatted(
                        BadRow.shown(
                                row.left().stream().map(Members.Member::key).toList()),
                        wanted()));
    }

    private List<Turn> history(List<Prompt.Message> written, Members row) {
        if (!Messages.anyAsks(written)) {
            throw new BadRow("no message is from the user. Add one, or remove the row.");
        }
        shape = shape == Row.Shape.RESPONSES ? shape : Row.Shape.MESSAGES;
        List<Prompt.Message> all = completed(written, row, !textOnly);
        Turn common = common(row, new Turn.Text(all));
        if (prompts.turns() > 1 && !prompts.facts().groupedSessions()) {
            return Sessions.ofDialogue(all, common, prompts.turns(), false, remarks);
        }
        int asked = common.fields().body().containsKey("continue_final_message") ? all.size() : Sessions.lastAsked(all);
        if (asked < all.size()) {
            remarks.add("The recorded answer at the end of %s was not sent.");
        }
        return List.of(common.asking(new Turn.Text(all.subList(0, asked)), false, common.outputTokens(), null));
    }

    /** The published files hold empty conversations, and ones cut so that they open with an answer. */
    private List<Turn> shareGpt(Members row) {
        shape = Row.Shape.SHAREGPT;
        List<Prompt.Message> dialogue = messages
                .read(row.take(Part.CONVERSATION).orElseThrow().json())
                .stream()
                .dropWhile(message -> message.role().equals("assistant"))
                .toList();
        if (!Messages.anyAsks(dialogue)) {
            remarks.add("There is no user turn in %s, which were passed over.");
            return List.of();
        }
        List<Prompt.Message> all = completed(dialogue, row, !textOnly);
        return Sessions.ofDialogue(all, common(row, new Turn.Text(all)), prompts.turns(), true, remarks);
    }

    /** A list of the user's turns: texts, or rows of their own. A list of messages is a dialogue. */
    private List<Turn> listed(JsonNode list, Members row) {
        shape = Row.Shape.TURNS;
        if (Messages.isList(list)) {
            List<Prompt.Message> all = completed(messages.read(list), row, true);
            if (all.stream().anyMatch(message -> message.role().equals("assistant"))) {
                return Sessions.ofDialogue(all, common(row, new Turn.Text(all)), Integer.MAX_VALUE, true, remarks);
            }
        }
        List<Prompt.Message> opening = completed(List.of(), row, true);
        Turn common = common(row, new Turn.Text(opening));
        List<Turn> turns = new ArrayList<>();
        for (JsonNode item : list.valueStream()
                .map(each -> each.isArray() ? each.path(0) : each)
                .toList()) {
            Members own =
                    new Members(item.isString() ? Json.MAPPER.createObjectNode().set("prompt", item) : item, Map.of());
            own.named("role").ifPresent(own::take);
            Turn turn = turns(own).getFirst();
            own.left().forEach(member -> remarks.unsent(member.key() + " in a turn"));
            SortedMap<String, JsonNode> body = new TreeMap<>(common.fields().body());
            body.putAll(turn.fields().body());
            Turn.Input input = turns.isEmpty() && turn.input() instanceof Turn.Text text
                    ? new Turn.Text(withImages(
                            Stream.concat(opening.stream(), text.messages().stream())
                                    .toList(),
                            row))
                    : turn.input();
            turns.add(new Turn(
                    input,
                    turn.continues(),
                    new RowFields(
                            body, common.fields().ownEnding() || turn.fields().ownEnding()),
                    turn.outputTokens() != null ? turn.outputTokens() : common.outputTokens(),
                    turn.thinkMs(),
                    turn.time() == null && turns.isEmpty() ? common.time() : turn.time(),
                    null));
        }
        shape = Row.Shape.TURNS;
        if (turns.isEmpty()) {
            throw new BadRow("the list of turns is empty. Add one, or remove the row.");
        }
        return turns;
    }

    private Turn single(Members row) {
        Members.Member prompt = row.take(Part.PROMPT).orElse(null);
        if (prompt != null) {
            Prompt.Message user =
                    prompt.value().path(0).has("type") || prompt.plainKey().equals("texts")
                            ? messages.withContent("user", prompt.value(), Json.MAPPER.createObjectNode())
                            : new Prompt.Message("user", withContext(prompt, row));
            return common(row, new Turn.Text(completed(List.of(user), row, true)));
        }
        Members.Member length = row.take(Part.INPUT_TOKENS).orElseThrow();
        long[] blockIds = row.take(Part.HASH_IDS)
                .map(ids -> Values.blockIds(ids.key(), ids.value()))
                .orElse(new long[0]);
        shape = row.named("parent_chat_id").isPresent()
                ? Row.Shape.BAILIAN
                : length.plainKey().equals("requesttokens")
                                && row.named("response_tokens").isPresent()
                                && row.named("model").isPresent()
                        ? Row.Shape.BURSTGPT
                        : blockIds.length > 0 ? Row.Shape.MOONCAKE : Row.Shape.LENGTHS;
        return common(row, new Turn.Length(Values.tokens(length.key(), length.value()), blockIds));
    }

    /** Alpaca and Dolly keep what an instruction is about in a second field, after it. A question's comes before it. */
    private String withContext(Members.Member prompt, Members row) {
        String text = prompt.text();
        if (prompt.plainKey().equals("instruction")) {
            Optional<Members.Member> subject = row.named("input")
                    .or(() -> row.peek(Part.CONTEXT))
                    .filter(member -> member.value().isString());
            return subject.map(row::take)
                    .map(member -> text + "\n\n" + member.text())
                    .orElse(text);
        }
        return row.peek(Part.CONTEXT)
                .filter(member -> !textOnly
                        && (member.value().isString() || member.value().path(0).isString()))
                .map(member -> member.value().isString()
                        ? row.take(member).text()
                        : row.take(member)
                                .value()
                                .valueStream()
                                .map(passage -> passage.asString(""))
                                .collect(joining("\n\n")))
                .map(context -> text.contains(context) ? text : context + "\n\n" + text)
                .orElse(text);
    }

    /** With the system message and the images that the row keeps in columns of their own. */
    private List<Prompt.Message> completed(List<Prompt.Message> written, Members row, boolean takesSystem) {
        List<Prompt.Message> all = new ArrayList<>(written);
        if (takesSystem && written.stream().noneMatch(message -> message.role().matches("system|developer"))) {
            row.take(Part.SYSTEM)
                    .ifPresent(system -> all.addFirst(
                            system.value().isArray()
                                    ? messages.withContent("system", system.value(), Json.MAPPER.createObjectNode())
                                    : new Prompt.Message("system", system.text())));
        }
        return withImages(all, row);
    }

    private List<Prompt.Message> withImages(List<Prompt.Message> all, Members row) {
        return textOnly || !Messages.anyAsks(all)
                ? all
                : row.take(Part.IMAGES)
                        .map(column -> images.attached(all, column.json()))
                        .orElse(all);
    }

    /** A turn with this input, and everything else that the row says. */
    private Turn common(Members row, Turn.Input input) {
        Members.Member length = row.take(Part.OUTPUT_TOKENS).orElse(null);
        // Traces record a length of 0 for a request that failed. No server accepts that.
        Integer outputTokens = length == null
                ? row.take(Part.ANSWER)
                        .map(answer -> Values.tokensOf(answer.text()))
                        .orElse(null)
                : Integer.valueOf(Math.max(1, Values.tokens(length.key(), length.value())));
        if (length != null && Values.tokens(length.key(), length.value()) == 0) {
            remarks.add("An output length of 0 was sent as 1 in %s.");
        }
        Double thinkMs = row.peek(Part.DELAY)
                .filter(delay -> !textOnly && Values.isNumber(delay.value()))
                .map(row::take)
                .map(delay -> Values.delayMs(
                        delay.key(),
                        delay.value(),
                        unit(delay.key())
                                .orElse(DatasetOptions.TimestampUnit.MS)
                                .ms()))
                .orElse(null);
        Turn.Time time = time(row);
        RowFields fields = textOnly ? NO_FIELDS : RequestFields.take(row, remarks);
        if (length != null
                && length.plainKey().startsWith("max")
                && requireNonNull(outputTokens) >= GENEROUS_LIMIT_TOKENS
                && !fields.ownEnding()
                && !options.overridden().contains("ignore_eos")
                && !prompts.outputTokensGiven()) {
            remarks.add(
                    "The answers of %s were held to a limit of 1,024 tokens or more. If that is only a limit, add --no-fixed-length.");
        }
        return new Turn(input, true, fields, outputTokens, thinkMs, time, null);
    }

    private Turn.@Nullable Time time(Members row) {
        Members.Member time = (timed ? row.take(Part.TIMESTAMP) : row.peek(Part.TIMESTAMP)).orElse(null);
        if (time == null) {
            return null;
        }
        Optional<DatasetOptions.TimestampUnit> named = unit(time.key()).filter(_ -> options.timeUnit() == null);
        try {
            return new Turn.Time(
                    Values.timestampMs(
                            time.key(),
                            time.value(),
                            named.orElse(prompts.facts().timeUnit()).ms()),
                    named.isEmpty() && Values.isNumber(time.value()),
                    null);
        } catch (BadRow e) {
            if (timed) {
                throw e;
            }
            return new Turn.Time(Double.NaN, false, null);
        }
    }

    /** The unit that a key names. Without a mark before it, a last "s" is a plural's. */
    private static Optional<DatasetOptions.TimestampUnit> unit(String key) {
        String plainKey = Part.plain(key);
        if (plainKey.equals("arrivedat")
                || (plainKey.matches("timestamps|delays|thinktimes")
                        && !key.strip().matches("(?i).*[pye]s"))) {
            return Optional.of(DatasetOptions.TimestampUnit.S);
        }
        return Stream.of(
                        DatasetOptions.TimestampUnit.MS,
                        DatasetOptions.TimestampUnit.US,
                        DatasetOptions.TimestampUnit.NS)
                .filter(unit -> plainKey.endsWith(Json.word(unit)))
                .findFirst();
    }

    private boolean allows(DatasetFormat format) {
        DatasetFormat declared = prompts.datasetFormat();
        return declared == null
                || declared == format
                || Set.of(DatasetFormat.JSONL, DatasetFormat.CSV, DatasetFormat.PARQUET, DatasetFormat.TEXT)
                        .contains(declared);
    }

    private String wanted() {
        return switch (requireNonNullElse(prompts.datasetFormat(), DatasetFormat.JSONL)) {
            case MESSAGES -> "\"messages\", or declare another format";
            case SHAREGPT -> "\"conversations\", or declare another format";
            case MOONCAKE -> "\"input_length\", or declare another format";
            case TURNS -> "\"turns\", or declare another format";
            case OTEL -> "\"spans\", or declare another format";
            case JSONL, CSV, TEXT, PARQUET ->
                "a \"prompt\" that is not empty, \"messages\", \"turns\" or \"input_length\", or name its column, as in --column prompt=NAME";
        };
    }
}
