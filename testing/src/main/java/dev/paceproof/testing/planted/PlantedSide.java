package dev.paceproof.testing.planted;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.FirstReleaseTraits;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Expectations;
import dev.paceproof.evidence.spec.Hosting;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.evidence.trial.Phase;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One side of a planted trial. It is honest until a test plants something in its launches or its answers. */
public final class PlantedSide {
    public final String name;

    public List<String> command = List.of("engine", "--port", "{port}");
    public final SortedMap<String, String> env = new TreeMap<>();
    /** Variables that its running process has, and that its spec does not show. */
    public final SortedMap<String, String> processEnv = new TreeMap<>();
    /** When set, it is a server that is not launched. */
    public @Nullable String url;

    public @Nullable String artifact;
    public boolean inImage;
    /** Sides with the same text here have the same files. */
    public String build = "first";

    /** One of the first release's five, whose traits come with the name. */
    public String dialect = "vllm";

    /** When set, the dialect may have any name. */
    public @Nullable Traits traits;

    public String model = "model";
    public boolean simulated;
    public Hosting hosting = Hosting.PLAIN;
    public Expectations expect = Expectations.NONE;

    private final List<Consumer<PlantedLaunch>> launchEdits = new ArrayList<>();
    private final List<Consumer<PlantedAnswer>> answerEdits = new ArrayList<>();

    PlantedSide(String name) {
        this.name = name;
    }

    public PlantedSide launches(Consumer<PlantedLaunch> edit) {
        launchEdits.add(edit);
        return this;
    }

    public PlantedSide launches(Predicate<PlantedLaunch> which, Consumer<PlantedLaunch> edit) {
        return launches(launch -> {
            if (which.test(launch)) {
                edit.accept(launch);
            }
        });
    }

    public PlantedSide inBlock(int block, Consumer<PlantedLaunch> edit) {
        return launches(launch -> launch.block == block, edit);
    }

    /** Multiplies the time of every answer. */
    public PlantedSide takes(double factor) {
        return launches(launch -> launch.slowdown *= factor);
    }

    /** Gives each launch its own speed, with this standard deviation of the logarithm. */
    public PlantedSide scatters(double deviation) {
        return launches(launch -> launch.slowdown *= StrictMath.exp(deviation * launch.random.nextGaussian()));
    }

    public PlantedSide answers(Predicate<PlantedAnswer> which, Consumer<PlantedAnswer> edit) {
        answerEdits.add(answer -> {
            if (which.test(answer)) {
                edit.accept(answer);
            }
        });
        return this;
    }

    public PlantedSide answers(Phase phase, Consumer<PlantedAnswer> edit) {
        return answers(answer -> answer.phase == phase, edit);
    }

    public PlantedSide timedAnswers(Consumer<PlantedAnswer> edit) {
        return answers(Phase.LOAD, edit);
    }

    /** The predicate is given each answer's {@link PlantedAnswer#number}. */
    public PlantedSide timedAnswers(IntPredicate which, Consumer<PlantedAnswer> edit) {
        return answers(answer -> answer.phase == Phase.LOAD && which.test(answer.number), edit);
    }

    public PlantedSide canaries(Consumer<PlantedAnswer> edit) {
        return answers(answer -> PlantedLaunch.CANARY_PHASES.contains(answer.phase), edit);
    }

    /** The predicate is given each task's place among those of all the suites. */
    public PlantedSide tasks(IntPredicate which, Consumer<PlantedAnswer> edit) {
        return answers(answer -> answer.phase == Phase.SUITES && which.test(answer.index), edit);
    }

    void edit(PlantedLaunch launch) {
        launchEdits.forEach(edit -> edit.accept(launch));
    }

    void edit(PlantedAnswer answer) {
        answerEdits.forEach(edit -> edit.accept(answer));
    }

    Side spec(String role, boolean builtFromSource) {
        return new Side(
                role,
                source(builtFromSource),
                url == null ? command : List.of(),
                env,
                List.of(),
                "/work",
                List.of("/models/weights"),
                List.of("/sources"),
                null,
                60_000,
                artifact,
                hosting,
                expect);
    }

    private SideSource source(boolean builtFromSource) {
        Image image = new Image(
                "images.invalid/engine@sha256:" + hash(build),
                false,
                Image.Runner.BUBBLEWRAP,
                List.of(),
                null,
                1 << 30);
        if (builtFromSource) {
            Build recipe =
                    new Build(List.of(), new TreeMap<>(), null, List.of(), List.of(), new Build.Limits(1, 1, 1, 1, 1));
            return new SideSource.Built(
                    new Origin(new Source("/repo", "commit"), null, recipe, null, 1),
                    image,
                    new Origin.Confinement("cache", false, true));
        }
        return url != null
                ? new SideSource.Url(url)
                : inImage ? new SideSource.Container(image) : new SideSource.Command();
    }

    Capabilities capabilities() {
        boolean known = !dialect.equals("openai");
        return new Capabilities(
                dialect,
                known ? "1.0" : null,
                model,
                known ? 4096 : null,
                known,
                known,
                known,
                simulated,
                traits != null ? traits : FirstReleaseTraits.of(dialect));
    }

    List<ProcessIdentity> processes() {
        SortedMap<String, String> all = new TreeMap<>(env);
        all.putAll(processEnv);
        return url != null ? List.of() : List.of(new ProcessIdentity("/bin/engine", hash(build), command, all));
    }

    Fingerprint fingerprint() {
        SortedMap<String, String> files = new TreeMap<>();
        if (url == null) {
            files.put("executable /bin/engine", hash(build));
            files.put("weights /models/weights", hash("weights"));
            files.put("sources /sources", hash("sources"));
        }
        if (artifact != null) {
            files.put("artifact " + artifact, hash("artifact " + build));
        }
        return new Fingerprint(hash(build + command + env), files);
    }

    /** It has the shape of a SHA-256. */
    private static String hash(String text) {
        return HexFormat.of().toHexDigits(Seeds.derive(0, text)).repeat(4);
    }
}
