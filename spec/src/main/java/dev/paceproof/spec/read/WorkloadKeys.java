package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.spec.input.Flag;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The keys of {@code workload}. Their order is that of a campaign's bundle, so a new one goes last. */
public final class WorkloadKeys {
    static final int MAX_TOKENS = 1 << 20;
    static final int MAX_CONCURRENCY = 20_000;

    /** A trial's requests are held in memory while it is judged. */
    static final int MAX_REQUESTS_PER_LAUNCH = 100_000;

    static final int MAX_REQUESTS_IN_CHECK = 1000;
    static final int MAX_TIERS = 64;

    public static final int MAX_ROWS = 1 << 20;
    private static final int MAX_REQUESTS = 1_000_000_000;
    public static final String API_KEY_VARIABLE = "PACEPROOF_API_KEY";

    public static final KeyGroup SECTION = KeyGroup.top().section("workload", "What to send, and when.");

    public static final Key<String> MODEL = SECTION.add(Key.of("model", new Type.Text(), "The model to ask for.")
            .computedDefault("ask the server")
            .flag("NAME"));
    public static final Key<RequestOptions.Api> API =
            SECTION.add(Key.of("api", new Type.Choice<>(RequestOptions.Api.class), "The API to call.")
                    .byDefault("chat")
                    .flag("chat|completions"));
    public static final Key<String> PATH = SECTION.add(Key.of(
                    "path",
                    new Type.Text().readBy(WorkloadReader::path),
                    "Send requests here, not to the API's usual path.")
            .flag("PATH"));
    public static final Key<Boolean> STREAM =
            SECTION.add(Key.of("stream", new Type.YesOrNo(), "Ask for streams, not whole answers.")
                    .byDefault(true)
                    .flag(Flag.off("--no-stream", "Ask for whole answers, not streams.")));
    public static final Key<List<Integer>> INPUT_TOKENS = SECTION.add(Key.of(
                    "input_tokens",
                    Type.ListOf.commaSeparated(new Type.WholeNumber(1, MAX_TOKENS)),
                    "Prompt lengths, one tier each.")
            .details("At most " + MAX_TIERS + ". A length is the server's own count, chat template included.")
            .byDefault(128)
            .flag("N[,N...]"));
    public static final Key<List<Double>> TIER_WEIGHTS = SECTION.add(Key.of(
                    "tier_weights",
                    Type.ListOf.commaSeparated(new Type.Decimal(0.001, 1e6)),
                    "Each tier's share of the requests.")
            .details("Every tier gets one if there are enough.")
            .computedDefault("equal")
            .flag("W[,W...]"));
    public static final Key<Integer> OUTPUT_TOKENS =
            SECTION.add(Key.of("output_tokens", new Type.WholeNumber(1, MAX_TOKENS), "Answer length.")
                    .byDefault(64)
                    .defaultIn(Key.Use.CHECK, 32)
                    .flag("N"));
    public static final Key<Double> LENGTH_SPREAD =
            SECTION.add(Key.of("length_spread", new Type.Share(0.99), "Vary each length by up to this much.")
                    .details("Each input and output length is drawn evenly within that share.")
                    .byDefault("0%")
                    .flag("PERCENT"));
    public static final Key<Integer> SHARED_PREFIX_TOKENS = SECTION.add(Key.of(
                    "shared_prefix_tokens",
                    new Type.WholeNumber(0, MAX_TOKENS),
                    "How much of each prompt is a prefix that its group shares.")
            .byDefault(0)
            .flag("N"));
    public static final Key<Integer> PREFIX_GROUPS =
            SECTION.add(Key.of("prefix_groups", new Type.WholeNumber(1, 100_000), "How many different prefixes.")
                    .details("Requests take them in turn.")
                    .byDefault(1)
                    .flag("N"));
    public static final Key<Integer> TURNS =
            SECTION.add(Key.of("turns", new Type.WholeNumber(1, 1000), "User turns in each conversation.")
                    .byDefault(1)
                    .flag("N"));
    public static final Key<String> DATASET =
            SECTION.add(Key.of("dataset", new Type.FilePath(), "Take prompts from a file, or a folder of shards.")
                    .details("See [datasets](datasets.md).")
                    .flag(Flag.of("--dataset", "FILE")
                            .withHelp("Take prompts from a file, or a folder of shards. See docs/datasets.md.")));
    public static final Key<Prompts.DatasetFormat> DATASET_FORMAT = SECTION.add(
            Key.of("dataset_format", new Type.Choice<>(Prompts.DatasetFormat.class), "The dataset's format.")
                    .computedDefault("detect")
                    .flag("FORMAT"));
    public static final Key<Integer> REQUESTS =
            SECTION.add(Key.of("requests", new Type.WholeNumber(1, MAX_REQUESTS), "Timed requests, over all tiers.")
                    .details("In a trial it is for each launch, and at most " + MAX_REQUESTS_PER_LAUNCH
                            + ". A check takes at most " + MAX_REQUESTS_IN_CHECK + ".")
                    .computedDefault("16, or two a slot")
                    .defaultIn(Key.Use.CHECK, 24)
                    .flag("N"));
    public static final Key<Long> DURATION = SECTION.add(
            Key.of("duration", new Type.Span(), "Send requests for this long.").flag("TIME"));
    public static final Key<Integer> CONCURRENCY =
            SECTION.add(Key.of("concurrency", new Type.WholeNumber(1, MAX_CONCURRENCY), "Most requests in flight.")
                    .computedDefault("1, or no limit under a rate")
                    .defaultIn(Key.Use.CHECK, 4)
                    .flag("N"));
    public static final Key<Double> RATE = SECTION.add(
            Key.of("rate", new Type.Decimal(0.0001, 1e7), "Requests arrive at this rate, in requests a second.")
                    .flag("PER_SECOND"));
    public static final Key<Traffic.Arrivals> ARRIVALS =
            SECTION.add(Key.of("arrivals", new Type.Choice<>(Traffic.Arrivals.class), "How requests are spaced.")
                    .details("See [load](workloads.md#load).")
                    .computedDefault("poisson, or bursty with a burstiness")
                    .flag("KIND"));
    public static final Key<Double> BURSTINESS = SECTION.add(
            Key.of("burstiness", new Type.Decimal(0.001, 1000), "For bursty arrivals: 1 is Poisson, less is burstier.")
                    .byDefault(0.25)
                    .flag("X"));
    public static final Key<Double> RAMP_TO_RATE = SECTION.add(
            Key.of("ramp_to_rate", RATE.type(), "Move the rate evenly to this.").flag("PER_SECOND"));
    public static final Key<Integer> RAMP_TO_CONCURRENCY =
            SECTION.add(Key.of("ramp_to_concurrency", CONCURRENCY.type(), "Raise the concurrency evenly to this.")
                    .flag("N"));
    public static final Key<Double> TRACE_SPEED =
            SECTION.add(Key.of("trace_speed", new Type.Decimal(0.001, 1e6), "Replay a trace this many times as fast.")
                    .byDefault(1)
                    .flag("X"));
    public static final Key<Integer> WARMUP =
            SECTION.add(Key.of("warmup", new Type.WholeNumber(0, MAX_REQUESTS), "Untimed requests first.")
                    .computedDefault("enough for every tier and slot")
                    .defaultIn(Key.Use.CHECK, 0)
                    .flag("N"));
    public static final Key<Long> SEED =
            SECTION.add(Key.of("seed", new Type.Seed(), "Fixes prompts, arrivals and order.")
                    .computedDefault("drawn and recorded")
                    .flag("N"));
    public static final Key<Long> TIMEOUT =
            SECTION.add(Key.of("timeout", new Type.Span(), "A request's whole deadline.")
                    .details("A hung request is waited for this long.")
                    .byDefault("600s")
                    .flag("SECONDS"));
    public static final Key<Double> TEMPERATURE =
            SECTION.add(Key.of("temperature", new Type.Decimal(0, 100), "The sampling temperature.")
                    .details("One above 0 [blunts fidelity](fidelity.md#fidelity).")
                    .byDefault(0)
                    .flag("X"));
    public static final Key<Double> TOP_P = SECTION.add(
            Key.of("top_p", new Type.Decimal(0, 1), "Sample from the likeliest tokens up to this probability.")
                    .computedDefault("the server's")
                    .flag("X"));
    public static final Key<Integer> TOP_K = SECTION.add(
            Key.of("top_k", new Type.WholeNumber(-1, 1_000_000), "Sample from this many of the likeliest tokens.")
                    .computedDefault("the server's")
                    .flag("N"));
    public static final Key<Boolean> FIXED_LENGTH = SECTION.add(
            Key.of("fixed_length", new Type.YesOrNo(), "Hold answers to their full length, where the engine can.")
                    .details("A row with request fields of its own is held only where this is given.")
                    .byDefault(true)
                    .flag(Flag.onOrOff("--fixed-length")));
    public static final Key<Map<String, Value>> HEADERS =
            SECTION.add(Key.of("headers", new Type.MapOf(new Type.Text()), "Extra headers.")
                    .details("The flag's join the file's. `{index}` in a value becomes the request's number.")
                    .flag(Flag.of("--header", "'NAME: VALUE'", Flag.Style.ENTRIES)));
    public static final Key<Map<String, Value>> EXTRA_BODY =
            SECTION.add(Key.of("extra_body", new Type.MapOf(new Type.Anything()), "Extra fields for each request.")
                    .details("The flag's join the file's.")
                    .flag(Flag.of("--extra-body", "JSON", Flag.Style.JSON)));
    public static final Key<String> API_KEY_ENV =
            SECTION.add(Key.of("api_key_env", new Type.Text(), "The environment variable that holds the API key.")
                    .details("`--api-key` gives the key itself.")
                    .byDefault(API_KEY_VARIABLE));

    public static final Key<Traffic.RampShape> RAMP_SHAPE = SECTION.add(Key.of(
                    "ramp_shape",
                    new Type.Choice<>(Traffic.RampShape.class),
                    "Move a ramp's rate from request to request, and not with time.")
            .flag("linear|exponential"));

    public static final Key<Preset> PRESET =
            SECTION.add(Key.of("preset", new Type.Choice<>(Preset.class), "Send a built-in workload of varied text.")
                    .details("See [presets](workloads.md#presets).")
                    .flag("NAME"));

    public static final Key<String> HUB_DATASET =
            SECTION.add(Key.of("hub_dataset", new Type.Text(), "Take prompts from a Hugging Face dataset.")
                    .flag("OWNER/NAME"));

    public static final Key<String> DATASET_REVISION =
            SECTION.add(Key.of("dataset_revision", new Type.Text(), "The hub dataset's branch, tag or commit.")
                    .byDefault("main")
                    .flag("REF"));

    public static final Key<String> DATASET_SUBSET =
            SECTION.add(Key.of("dataset_subset", new Type.Text(), "The subset of a hub dataset or a folder.")
                    .flag("NAME"));

    public static final Key<String> DATASET_SPLIT =
            SECTION.add(Key.of("dataset_split", new Type.Text(), "The split of a hub dataset or a folder.")
                    .computedDefault("the only one")
                    .flag("NAME"));

    public static final Key<Map<String, Value>> COLUMNS = SECTION.add(Key.of(
                    "columns",
                    new Type.MapOf(new Type.Text()),
                    "The column that holds a part of a row, as in prompt=problem.")
            .details("The parts are " + String.join(", ", DatasetOptions.PARTS) + ".")
            .flag(Flag.of("--column", "PART=NAME", Flag.Style.ENTRIES)));

    public static final Key<Map<String, Value>> WHERE = SECTION.add(
            Key.of("where", new Type.MapOf(new Type.Text()), "Use only rows with this value, or with a number in A..B.")
                    .flag(Flag.of("--where", "NAME=VALUE", Flag.Style.ENTRIES)));

    public static final Key<DatasetOptions.TimestampUnit> TIME_UNIT = SECTION.add(Key.of(
                    "time_unit",
                    new Type.Choice<>(DatasetOptions.TimestampUnit.class),
                    "The unit of a trace's timestamps.")
            .computedDefault("from the format or the data, else ms")
            .flag("s|ms|us|ns"));

    public static final Key<Integer> BLOCK_TOKENS = SECTION.add(Key.of(
                    "block_tokens",
                    new Type.WholeNumber(1, MAX_TOKENS),
                    "How many tokens each of a trace's hash_ids stands for.")
            .computedDefault("from the data")
            .flag("N"));

    public static final Key<Boolean> SESSIONS = SECTION.add(
            Key.of("sessions", new Type.YesOrNo(), "Replay rows with the same session_id as one conversation.")
                    .computedDefault("where they have delays")
                    .flag(Flag.onOrOff("--sessions")));

    public static final Key<Double> THINK_TIME_SCALE = SECTION.add(Key.of(
                    "think_time_scale",
                    new Type.Decimal(0, 1000),
                    "Multiply the pauses between a session's turns by this.")
            .byDefault(1)
            .flag("X"));

    public static final Key<Boolean> PREFIX_CACHE = SECTION.add(
            Key.of("prefix_cache", new Type.YesOrNo(), "Let a dataset's requests use the engine's prefix cache.")
                    .computedDefault("where they share prefixes")
                    .flag(Flag.onOrOff("--prefix-cache")));

    public static final Key<Boolean> SHUFFLE =
            SECTION.add(Key.of("shuffle", new Type.YesOrNo(), "Send a dataset's rows in an order drawn from the seed.")
                    .computedDefault("rows of text, outside a replay")
                    .flag(Flag.onOrOff("--shuffle")));

    public static final Key<Integer> ROWS = SECTION.add(Key.of(
                    "rows",
                    new Type.WholeNumber(1, MAX_ROWS),
                    "Send up to this many rows or sessions, each once and whole.")
            .details("It takes the place of `requests`.")
            .flag("N"));

    public static final Key<String> TIER_BY = SECTION.add(
            Key.of("tier_by", new Type.Text(), "Sort a dataset's rows into tiers, by length or by a column.")
                    .details("By `length`, `input_tokens` gives each tier's longest prompt.")
                    .flag("length|COLUMN"));

    public static final Key<List<String>> TIERS = SECTION.add(
            Key.of("tiers", Type.ListOf.commaSeparated(new Type.Text()), "The values of that column to use.")
                    .computedDefault("all")
                    .flag("NAME[,NAME...]"));

    public static final Key<Integer> ROWS_PER_TIER = SECTION.add(
            Key.of("rows_per_tier", new Type.WholeNumber(1, 10_000), "Send this many rows or sessions of each tier.")
                    .details("It takes the place of `requests`.")
                    .flag("N"));

    public static final Key<Boolean> EMBED_IMAGES = SECTION.add(
            Key.of("embed_images", new Type.YesOrNo(), "Read the image files that rows name, and send them as data.")
                    .byDefault(false)
                    .flag(Flag.onOrOff("--embed-images")));

    /** The keys that only a dataset has a use for. */
    static final List<Key<?>> DATASET_KEYS = List.of(
            DATASET_REVISION,
            DATASET_SUBSET,
            DATASET_SPLIT,
            COLUMNS,
            WHERE,
            TIME_UNIT,
            BLOCK_TOKENS,
            SESSIONS,
            THINK_TIME_SCALE,
            PREFIX_CACHE,
            SHUFFLE,
            ROWS,
            TIER_BY,
            TIERS,
            ROWS_PER_TIER,
            EMBED_IMAGES);

    /** The keys that decide what is asked. */
    static final List<Key<?>> PROMPT_KEYS = Stream.concat(
                    Stream.of(
                            INPUT_TOKENS,
                            TIER_WEIGHTS,
                            OUTPUT_TOKENS,
                            LENGTH_SPREAD,
                            SHARED_PREFIX_TOKENS,
                            PREFIX_GROUPS,
                            TURNS,
                            DATASET,
                            DATASET_FORMAT,
                            PRESET,
                            HUB_DATASET),
                    DATASET_KEYS.stream())
            .toList();

    public enum Preset {
        CHAT,
        CODE,
        RAG,
        AGENT
    }

    private WorkloadKeys() {}
}
