package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Image;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Value;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of a side, wherever one stands: under {@code engine}, {@code candidate}, a variant or a reference. */
public final class SideKeys {
    static final int MOST_MOUNTS = 64;
    static final int MOST_COMMANDS = 64;
    static final long LAUNCH_TIMEOUT_MS = 30 * 60_000;
    static final long URL_TIMEOUT_MS = 10_000;

    static final KeyGroup SIDE = KeyGroup.reusable();

    public static final Key<List<String>> COMMAND = SIDE.add(
            Key.of("command", new Type.Words(), "Starts the engine.")
                    .details(
                            "No shell runs it; leading `NAME=value` words set the environment. `{port}`, `{port:NAME}`, `{model}` and `{cache_dir}` are expanded here, in `args` and in `env`."));
    public static final Key<URI> URL = SIDE.add(Key.of(
            "url",
            new Type.Text().readBy(ServerUrls::parse),
            "A server that is already running, in place of a command."));
    public static final Key<List<String>> ARGS =
            SIDE.add(Key.of("args", new Type.Words(), "Appended to the command: the engine's, then the side's."));
    static final Key<Map<String, Value>> ENV =
            SIDE.add(Key.of("env", new Type.MapOf(new Type.Anything()), "Merged into the environment; null unsets."));
    static final Key<List<String>> WEIGHTS = SIDE.add(Key.of(
            "weights",
            Type.ListOf.items(new Type.FilePath()),
            "The model's files or folders, whose hashes join the identity. A side's replace the engine's."));
    static final Key<List<String>> SOURCES = SIDE.add(Key.of(
            "sources",
            WEIGHTS.type(),
            "Other files or folders whose hashes join the identity. A side's replace the engine's."));
    static final Key<String> ARTIFACT =
            SIDE.add(Key.of("artifact", new Type.FilePath(), "One more such file or folder.")
                    .details("[A qualification](qualify.md#what-ships) is bound to it."));
    static final Key<String> MODEL =
            SIDE.add(Key.of("model", new Type.Text(), "This side's model name, where the sides differ."));
    static final Key<Long> START_TIMEOUT =
            SIDE.add(Key.of("start_timeout", new Type.Span(), "How long a side may take to come up.")
                    .computedDefault(LAUNCH_TIMEOUT_MS / 60_000 + "m; " + URL_TIMEOUT_MS / 1000 + "s for a URL"));
    static final Key<String> IMAGE =
            SIDE.add(Key.of("image", SourceKeys.PINNED_IMAGE, "An OCI image, pinned by digest.")
                    .details("See [images](images.md)."));
    static final Key<Image.Runner> RUNTIME = SIDE.add(Key.of(
                    "runtime",
                    new Type.Choice<>(Image.Runner.class),
                    "What runs the image; auto takes the first that works.")
            .byDefault("auto"));
    static final Key<List<Value>> MOUNTS = SIDE.add(Key.of(
                    "mounts",
                    Type.ListOf.items(new Type.Text()).readBy(Value::items),
                    "For an image: each is SOURCE:/TARGET, read-only unless :rw follows.")
            .details("At most " + MOST_MOUNTS + ". Only their paths join the identity."));
    static final Key<Optional<String>> GPUS = SIDE.add(Key.of(
                    "gpus",
                    Type.ListOf.commaSeparated(new Type.Text()).readBy(ImageReader::gpus),
                    "The side's GPUs: all, none, or each by index, UUID or MIG name.")
            .details("See [GPUs](gpus.md).")
            .computedDefault("none in an image; what it inherits for a command"));
    static final Key<Long> SHM_SIZE =
            SIDE.add(Key.of("shm_size", new Type.Size(), "For an image or a built side: the size of /dev/shm.")
                    .computedDefault((Image.USUAL_SHM_BYTES >> 30) + "GiB; " + (Image.SHM_BYTES_WITH_GPUS >> 30)
                            + "GiB with gpus"));
    public static final Key<String> REF =
            SIDE.add(Key.of("ref", SourceKeys.REVISION, "Build this commit, branch or tag of the source.")
                    .details("See [building](building.md)."));
    static final Key<String> PATCH =
            SIDE.add(Key.of("patch", new Type.FilePath(), "Build the source with this patch."));

    static final Key<List<String>> RUNTIME_OPTIONS = SIDE.add(
            Key.of("runtime_options", new Type.Words(), "For an image: more options for docker run or podman run."));
    static final Key<String> HUB_MODEL = SIDE.add(
            Key.of("hub_model", new Type.Text(), "A model on the Hugging Face hub, as ORG/NAME or ORG/NAME@REVISION.")
                    .details("`{model}` stands for its folder. See [models by name](models.md)."));
    static final Key<List<String>> HUB_FILES =
            SIDE.add(Key.of("hub_files", SourceKeys.GLOBS, "Globs of the hub model's files to use.")
                    .computedDefault("its safetensors, configuration and tokenizer"));
    static final Key<Map<String, Value>> COMMANDS = SIDE.add(Key.of(
                    "commands",
                    new Type.MapOf(new Type.Words()),
                    "More processes by name, which start and end with the command.")
            .details("At most " + MOST_COMMANDS + ". See [several processes](several-processes.md)."));
    static final Key<String> HOST = SIDE.add(
            Key.of("host", new Type.Text(), "Where the engine listens, when its command starts it on another machine.")
                    .computedDefault("127.0.0.1"));
    static final Key<List<Value>> READY =
            SIDE.add(Key.of("ready", MOUNTS.type(), "URLs that must answer before the engine is asked for anything.")
                    .computedDefault("/health of each of commands that has a port of its name"));
    static final Key<List<Value>> METRICS =
            SIDE.add(Key.of("metrics", MOUNTS.type(), "URLs of Prometheus pages, whose counters are summed.")
                    .computedDefault("the engine's own page"));
    static final Key<List<String>> BEFORE =
            SIDE.add(Key.of("before", new Type.Words(), "Runs on this host ahead of each launch, and must exit 0."));
    static final Key<List<String>> AFTER =
            SIDE.add(Key.of("after", new Type.Words(), "Runs on this host after each launch, however it ended."));
    static final Key<Double> PRICE_PER_HOUR = SIDE.add(Key.of(
                    "price_per_hour",
                    new Type.Decimal(0.0001, 1e9),
                    "What an hour of the side's hardware costs, as a bare number.")
            .details("See [energy and cost](energy-and-cost.md)."));

    static final KeyGroup EXPECT = SIDE.section(
            "expect", "What shows that the side's change took effect. Without it, the trial gives no verdict.");
    static final Key<List<String>> EXPECT_LOG =
            EXPECT.add(Key.of("log", Type.ListOf.items(new Type.Text()), "Texts that its log must hold, as written.")
                    .details("See [a change that did nothing](no-effect.md)."));
    static final Key<List<String>> EXPECT_METRICS = EXPECT.add(
            Key.of("metrics", EXPECT_LOG.type(), "Prometheus counters that must rise during the timed load."));
    static final Key<List<String>> EXPECT_COLLECT =
            EXPECT.add(Key.of("collect", EXPECT_LOG.type(), "Texts that its collect command must print."));
    static final Key<List<String>> COLLECT =
            SIDE.add(Key.of("collect", new Type.Words(), "Runs after the timed load, for expect.collect.")
                    .details("`{url}`, `{port}` and `{pid}` are expanded.")
                    .computedDefault("a qualification's collect"));

    /** The keys that mean nothing for a plain command. */
    static final List<Key<?>> CONTAINER_OPTIONS = List.of(RUNTIME, MOUNTS, SHM_SIZE, RUNTIME_OPTIONS);

    private SideKeys() {}
}
