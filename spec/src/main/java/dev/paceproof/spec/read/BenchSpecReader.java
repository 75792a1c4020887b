package dev.paceproof.spec.read;

import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.bench.Goals;
import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.evidence.bench.Sweep.Axis;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a bench's file and flags. */
public final class BenchSpecReader {

    /** The spec, and the seed if one was given. */
    public record Read(BenchSpec spec, @Nullable Long seed) {}

    private BenchSpecReader() {}

    public static Read read(Settings settings, Map<String, String> environment, DatasetSources datasets) {
        Section root = settings.root(BenchKeys.TOP);
        Section section = root.section(WorkloadKeys.SECTION);
        Value url = root.get(BenchKeys.URL)
                .orElseThrow(() -> new InputException("Name the server, as in --url http://127.0.0.1:8000."));
        Goals goals = goals(root);
        Sweep sweep = sweep(root, section, goals != null);
        if (sweep != null && sweep.axis() == Axis.RATE && !section.has(WorkloadKeys.RATE)) {
            settings.override(
                    WorkloadKeys.RATE, "A sweep over rates", sweep.loads().getFirst());
        }
        Prompts prompts = WorkloadReader.prompts(section, datasets);
        if (sweep == null) {
            WorkloadReader.replayUnlessOtherTraffic(settings, section, prompts);
        }
        Workload workload = WorkloadReader.read(section, environment, prompts);
        return new Read(
                new BenchSpec(
                        root.read(BenchKeys.NAME),
                        BenchKeys.URL.read(url).toString(),
                        workload,
                        goals,
                        root.read(BenchKeys.ROUNDS),
                        sweep,
                        root.read(BenchKeys.INSECURE)),
                section.orNull(WorkloadKeys.SEED));
    }

    private static @Nullable Goals goals(Section root) {
        Section ceilings = root.section(BenchKeys.CEILINGS);
        Optional<Value> attainment = root.get(BenchKeys.ATTAINMENT);
        if (BenchKeys.CEILINGS.keys().stream().noneMatch(ceilings::has)) {
            if (attainment.isPresent()) {
                throw attainment.get().error("has no effect without a ceiling. Add one, as in --ceiling ttft=500ms.");
            }
            return null;
        }
        return new Goals(
                ceilings.orNull(BenchKeys.TTFT),
                ceilings.orNull(BenchKeys.TPOT),
                ceilings.orNull(BenchKeys.ITL),
                ceilings.orNull(BenchKeys.E2E),
                root.read(BenchKeys.ATTAINMENT));
    }

    private static @Nullable Sweep sweep(Section root, Section workload, boolean hasGoals) {
        Section lists = root.section(BenchKeys.SWEEP);
        List<Value> asked = Stream.of(
                        lists.get(BenchKeys.SWEEP_CONCURRENCY),
                        lists.get(BenchKeys.SWEEP_RATE),
                        root.get(BenchKeys.SEARCH))
                .flatMap(Optional::stream)
                .toList();
        if (asked.isEmpty()) {
            return null;
        }
        Value value = asked.getLast();
        if (asked.size() > 1) {
            throw value.error("cannot go with another sweep or search. Keep one.");
        }
        if (workload.has(WorkloadKeys.RAMP_TO_RATE) || workload.has(WorkloadKeys.RAMP_TO_CONCURRENCY)) {
            throw value.error("cannot go with a ramp, since each of its loads is steady. Remove one of them.");
        }
        boolean sizedByLoad = Stream.of(WorkloadKeys.REQUESTS, WorkloadKeys.ROWS, WorkloadKeys.ROWS_PER_TIER)
                .noneMatch(workload::has);
        if (root.has(BenchKeys.SEARCH)) {
            if (!hasGoals) {
                throw value.error("needs a ceiling to keep. Add one, as in --ceiling ttft=500ms.");
            }
            Axis axis = BenchKeys.SEARCH.read(value);
            double start = (axis == Axis.RATE
                            ? workload.get(WorkloadKeys.RATE).map(BenchKeys.RATE::read)
                            : workload.get(WorkloadKeys.CONCURRENCY).map(BenchKeys.SLOTS::read))
                    .orElse(1.0);
            return new Sweep(axis, List.of(start), true, sizedByLoad);
        }
        Axis axis = lists.has(BenchKeys.SWEEP_RATE) ? Axis.RATE : Axis.CONCURRENCY;
        List<Double> loads = (axis == Axis.RATE ? BenchKeys.SWEEP_RATE : BenchKeys.SWEEP_CONCURRENCY).read(value);
        if (loads.isEmpty() || loads.size() > Sweep.MAX_POINTS) {
            throw value.error("must list from 1 to " + Sweep.MAX_POINTS + " loads.");
        }
        return new Sweep(axis, loads, false, sizedByLoad);
    }
}
