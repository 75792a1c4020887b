package dev.paceproof.evidence.identity;

import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.SearchPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Keeps secrets out of evidence, logs and messages. The static methods mask a secret where its name or shape gives it
 * away; an instance remembers those values, and scrubs them from text in which they stand with no name.
 */
public final class Secrets {
    /** Stands for a secret. It needs no escaping in a URL, a shell or a page. */
    public static final String MASK = "REDACTED";

    private static final Masker MASKER = new Masker(_ -> {});
    /** Shorter values turn up in ordinary text, and scrubbing them would only garble it. */
    private static final int SHORTEST_SCRUBBED = 4;
    /** Shorter values are scrubbed only where they stand as a whole word. */
    private static final int SHORTEST_INSIDE_A_WORD = 8;

    private static final Pattern SCHEME = Pattern.compile("^(?i:bearer|basic|token) +");
    private static final Pattern LIST_BREAK = Pattern.compile("[,;\\r\\n]");

    private final List<Pattern> longestFirst;

    private Secrets(Consumer<Masker> source) {
        Set<String> values = new HashSet<>();
        source.accept(new Masker(values::add));
        longestFirst = values.stream()
                .flatMap(Secrets::spellings)
                .filter(value -> value.length() >= SHORTEST_SCRUBBED && !MASK.contains(value))
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(value -> value.length() >= SHORTEST_INSIDE_A_WORD
                        ? Pattern.quote(value)
                        : "(?<![A-Za-z0-9])" + Pattern.quote(value) + "(?![A-Za-z0-9])")
                .map(Pattern::compile)
                .toList();
    }

    /** The secrets of a run, with those in Paceproof's own environment, which engines inherit. */
    public static Secrets of(List<Side> sides, Workload workload) {
        return new Secrets(masker -> {
            sides.forEach(side -> mask(side, masker));
            mask(workload, masker);
            masker.values(System.getenv());
        });
    }

    /** The same, with those in the commands and the metadata of a qualification. */
    public static Secrets of(TrialSpec spec) {
        return new Secrets(masker -> {
            spec.sides().forEach(side -> mask(side, masker));
            mask(spec.workload(), masker);
            mask(spec.plan(), masker);
            masker.values(System.getenv());
        });
    }

    /** The secrets that a process is given. */
    public static Secrets ofProcess(List<String> command, Map<String, String> environment) {
        return new Secrets(masker -> {
            masker.arguments(command);
            masker.values(environment);
        });
    }

    public String scrub(String text) {
        String scrubbed = text;
        for (Pattern value : longestFirst) {
            scrubbed = value.matcher(scrubbed).replaceAll(MASK);
        }
        return MASKER.shapes(scrubbed);
    }

    /** The spec as evidence keeps it, with the run's seed. */
    public static TrialSpec mask(TrialSpec spec, @Nullable Long seed) {
        return new TrialSpec(
                spec.name(),
                seed,
                spec.sides().stream().map(Secrets::mask).toList(),
                mask(spec.workload()),
                spec.policy(),
                spec.checks(),
                mask(spec.plan(), MASKER));
    }

    /** Masks by the names of fields, and by the shapes of values. */
    public static JsonNode mask(JsonNode json) {
        return MASKER.json("", json);
    }

    private static JobPlan mask(JobPlan job, Masker masker) {
        if (job instanceof SearchPlan search) {
            return search.withEachSide(side -> mask(side, masker));
        }
        return !(job instanceof Qualification plan)
                ? job
                : new Qualification(
                        plan.references(),
                        plan.startup(),
                        plan.chat(),
                        plan.throughput(),
                        plan.targets(),
                        plan.sameArtifact(),
                        masker.fields(plan.metadata()),
                        masker.arguments(plan.collect()),
                        masker.arguments(plan.smoke()),
                        plan.directory());
    }

    public static Side mask(Side side) {
        return mask(side, MASKER);
    }

    public static Workload mask(Workload workload) {
        return mask(workload, MASKER);
    }

    public static List<String> maskArguments(List<String> arguments) {
        return MASKER.arguments(arguments);
    }

    public static SortedMap<String, String> maskEnvironment(Map<String, String> environment) {
        return MASKER.values(environment);
    }

    /** Masks inside a URL or a command line that is held as one string. */
    public static String maskText(String text) {
        return MASKER.text(text);
    }

    private static Side mask(Side side, Masker masker) {
        SideSource source = switch (side.source()) {
            case SideSource.Url url -> new SideSource.Url(masker.text(url.address()));
            case SideSource.FromSource from ->
                side.from(mask(from.origin(), masker)).source();
            case SideSource.Command _, SideSource.Container _ -> side.source();
        };
        return new Side(
                side.name(),
                source,
                masker.arguments(side.command()),
                masker.values(side.env()),
                side.unsetEnv(),
                side.directory(),
                side.weights(),
                side.sources(),
                side.model(),
                side.startTimeoutMs(),
                side.artifact(),
                side.hosting().map(masker::arguments, masker::text),
                side.expect().withCommand(masker.arguments(side.expect().collectCommand())));
    }

    private static Origin mask(Origin origin, Masker masker) {
        Build build = origin.build();
        return new Origin(
                new Source(masker.text(origin.source().repo()), origin.source().commit()),
                origin.patch(),
                new Build(
                        masker.arguments(build.command()),
                        masker.values(build.env()),
                        build.baseImage(),
                        build.toolchain(),
                        build.outputs(),
                        build.limits()),
                origin.gpus(),
                origin.shmBytes(),
                origin.trusted());
    }

    private static Workload mask(Workload workload, Masker masker) {
        RequestOptions request = workload.request();
        String path = request.path();
        RequestOptions masked = new RequestOptions(
                request.api(),
                path == null ? null : masker.text(path),
                request.stream(),
                request.temperature(),
                request.topP(),
                request.topK(),
                request.fixedLength(),
                masker.values(request.headers()),
                masker.fields(request.extraBody()));
        return new Workload(
                workload.model(),
                workload.prompts(),
                workload.traffic(),
                masked,
                workload.warmup(),
                workload.timeoutMs());
    }

    /** A server may echo a key without its scheme, or one key of a list. */
    private static Stream<String> spellings(String value) {
        String bare = SCHEME.matcher(value).replaceFirst("");
        return Stream.concat(Stream.of(bare), LIST_BREAK.splitAsStream(bare).map(String::strip));
    }
}
