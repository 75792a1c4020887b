package dev.paceproof.judge.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.BenchRecording;
import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.bench.Contact;
import dev.paceproof.evidence.bench.Round;
import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.bench.Figures;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a bench's evidence into its result. A run feeds it as it writes, and {@code verify} feeds it from the files, so
 * both get the same figures. Only the load in progress holds distributions.
 */
public final class BenchTally {
    /** The version of the rules that turn a bench's evidence into figures. */
    public static final int VERSION = 2;

    private final BenchSpec spec;
    private final Contact contact;
    private final List<BenchResult.Point> points = new ArrayList<>();
    private @Nullable PointTally open;
    private @Nullable Round lastRound;
    private BenchOutcome.@Nullable Curves curves;
    private int openPoint;

    private final int version;

    public BenchTally(BenchSpec spec, Contact contact, int version) {
        this.version = version;
        this.spec = spec;
        this.contact = contact;
    }

    /** The result, from the rest of the evidence alone. */
    public static BenchOutcome recompute(BenchRecording recording) {
        RunHeader header = recording.header();
        if (header.judgeVersion() > VERSION) {
            throw new InputException(recording.runDir() + " was measured by a later release. Upgrade Paceproof.");
        }
        BenchTally tally = new BenchTally(recording.spec(), recording.contact(), header.judgeVersion());
        recording.read(new BenchRecording.Reader() {
            @Override
            public void request(Round round, RequestRecord request) {
                tally.add(round.point(), request);
            }

            @Override
            public void roundEnded(Round round) {
                tally.end(round);
            }
        });
        return tally.findings(header, recording.runDir());
    }

    public void add(int point, RequestRecord request) {
        tally(point).add(request);
    }

    public void end(Round round) {
        tally(round.point()).end(round);
        lastRound = round;
    }

    private PointTally tally(int point) {
        if (point != openPoint) {
            closePoint();
            openPoint = point;
        }
        if (open == null) {
            open = new PointTally(spec, contact.capabilities(), version);
        }
        return open;
    }

    private void closePoint() {
        if (open != null && lastRound != null) {
            points.add(new BenchResult.Point(requireNonNullElse(lastRound.load(), 0.0), open.figures()));
            curves = spec.sweep() == null ? open.curves() : null;
        }
        open = null;
        lastRound = null;
    }

    /** The loads so far. Call it only between loads. */
    public List<BenchResult.Point> points() {
        closePoint();
        return List.copyOf(points);
    }

    /** The same, as a search sees them. */
    public List<Sweep.Tried> tried() {
        return points().stream()
                .map(point -> new Sweep.Tried(
                        point.load(),
                        point.figures().goodput() != null
                                && point.figures().goodput().kept()))
                .toList();
    }

    public BenchOutcome findings(RunHeader header, String runDir) {
        closePoint();
        return new BenchOutcome(header, spec, result(header, runDir), curves);
    }

    private BenchResult result(RunHeader header, String runDir) {
        Sweep sweep = spec.sweep();
        return new BenchResult(
                header.format(),
                BenchRecording.KIND,
                runDir,
                spec.name(),
                spec.url(),
                header.seed(),
                contact.capabilities(),
                sweep == null && !points.isEmpty() ? points.getFirst().figures() : totals(),
                sweep == null ? null : sweep.axis(),
                sweep == null ? List.of() : points(),
                sweep != null && sweep.search() ? search() : null);
    }

    private BenchResult.Search search() {
        Map<Boolean, List<Double>> loads = tried().stream()
                .collect(Collectors.partitioningBy(
                        Sweep.Tried::kept, Collectors.mapping(Sweep.Tried::load, Collectors.toList())));
        return new BenchResult.Search(
                requireNonNull(loads.get(true)).stream().max(Double::compare).orElse(null),
                requireNonNull(loads.get(false)).stream().min(Double::compare).orElse(null));
    }

    private Figures totals() {
        List<Figures> all = points.stream().map(BenchResult.Point::figures).toList();
        ErrorTally errors = new ErrorTally();
        if (contact.failure() != null) {
            errors.add(contact.failure(), 1);
        }
        all.forEach(figures -> figures.errors().forEach(error -> errors.add(error.message(), error.count())));
        Figures.Tier nothing = new GroupTally().figures();
        return new Figures(
                new Figures.Requests(
                        all.stream()
                                .mapToLong(figures -> figures.requests().completed())
                                .sum(),
                        all.stream()
                                .mapToLong(figures -> figures.requests().failed())
                                .sum()),
                new Figures.Tokens(
                        all.stream()
                                .flatMap(figures ->
                                        Stream.ofNullable(figures.tokens().input()))
                                .reduce(Long::sum)
                                .orElse(null),
                        all.stream()
                                .mapToLong(figures -> figures.tokens().output())
                                .sum(),
                        all.stream()
                                .flatMap(figures ->
                                        Stream.ofNullable(figures.tokens().cached()))
                                .reduce(Long::sum)
                                .orElse(null)),
                all.stream()
                        .flatMap(figures -> Stream.ofNullable(figures.durationS()))
                        .reduce(Double::sum)
                        .orElse(null),
                null,
                null,
                null,
                null,
                null,
                null,
                nothing.metrics(),
                nothing.perRequest(),
                Map.of(),
                null,
                null,
                errors.commonestFirst(),
                sweepWarnings());
    }

    /** A warning that every load has is given once, and any other with its load. */
    private List<String> sweepWarnings() {
        Sweep sweep = spec.sweep();
        if (sweep == null) {
            return List.of();
        }
        Set<String> warnings = new LinkedHashSet<>();
        for (BenchResult.Point point : points) {
            for (String warning : point.figures().warnings()) {
                boolean everywhere = points.stream()
                        .allMatch(other -> other.figures().warnings().contains(warning));
                warnings.add(everywhere ? warning : "At " + sweep.axis().describe(point.load()) + ": " + warning);
            }
        }
        return List.copyOf(warnings);
    }
}
