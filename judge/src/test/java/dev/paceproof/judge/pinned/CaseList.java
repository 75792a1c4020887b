package dev.paceproof.judge.pinned;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Collects the named cases of one job. Each starts from a small honest trial, seeded by its name. */
final class CaseList {
    /** These end the names of two cases that lie on either side of one threshold. */
    static final String WITHIN = " [within]";

    static final String BEYOND = " [beyond]";

    record Case(String name, Supplier<PlantedTrial> trial, Function<PlantedTrial, Object> judge) {
        /** The case's line of the snapshot. */
        ObjectNode judged() {
            PlantedTrial planted = trial.get();
            JsonNode result = Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(judge.apply(planted)));
            ObjectNode line = Json.MAPPER.createObjectNode().put("name", name);
            planted.steps().forEach(line.putArray("steps")::add);
            return line.set("result", result);
        }
    }

    /** Plants one bet's observations: those that count against the candidate, and those before them that count for it. */
    interface Observations {
        void plant(PlantedTrial trial, IntPredicate suspect, IntPredicate honest);
    }

    private final String job;
    private final Supplier<PlantedTrial> fresh;
    private final Function<PlantedTrial, Object> judge;
    private final List<Case> cases = new ArrayList<>();

    CaseList(String job, Supplier<PlantedTrial> fresh, Function<PlantedTrial, Object> judge) {
        this.job = job;
        this.fresh = fresh;
        this.judge = judge;
    }

    static List<Case> all() {
        return Stream.of(
                        SpeedCases.all(),
                        GateCases.all(),
                        CheckCases.alone(),
                        CheckCases.againstReference(),
                        AblationCases.ablations(),
                        AblationCases.rounds(),
                        QualificationCases.all(),
                        QualificationCases.withTwoReferences())
                .flatMap(catalogue -> catalogue.cases.stream())
                .toList();
    }

    void add(String name, Consumer<PlantedTrial> plant) {
        add(name, "", plant);
    }

    private void add(String name, String suffix, Consumer<PlantedTrial> plant) {
        cases.add(new Case(
                job + ": " + name + suffix,
                () -> {
                    PlantedTrial trial = fresh.get();
                    trial.spec.seed = Math.floorMod(Seeds.derive(1, name), 1_000_000);
                    trial.spec.requests = 6;
                    trial.spec.minPairs = 4;
                    trial.spec.maxPairs = 8;
                    trial.spec.minScoredAnswers = trial.spec.kind == PlantedSpec.Kind.ABLATE
                                    || trial.spec.kind == PlantedSpec.Kind.ROUND
                            ? 6
                            : 24;
                    plant.accept(trial);
                    return trial;
                },
                judge));
    }

    /** Two cases that differ in one value, and must be judged differently. */
    <T> void threshold(String name, T within, T beyond, BiConsumer<PlantedTrial, T> plant) {
        add(name, WITHIN, trial -> plant.accept(trial, within));
        add(name, BEYOND, trial -> plant.accept(trial, beyond));
    }

    /** A run of suspect answers that just fails a bet, and one that is an answer shorter, after this many honest ones. */
    void bet(String name, int honest, int failing, Observations observations) {
        threshold(
                name + ", after " + honest + " honest",
                failing - 1,
                failing,
                (trial, suspects) -> observations.plant(
                        trial, number -> number >= honest && number < honest + suspects, number -> number < honest));
    }

    /** A comparison in which the candidate takes a fifth less time. */
    static PlantedTrial fasterComparison() {
        PlantedTrial trial = PlantedTrial.compare();
        trial.candidate().takes(0.8);
        return trial;
    }

    /** The same margin at every token of an answer. */
    static double[] throughout(double margin) {
        return DoubleStream.generate(() -> margin).limit(PlantedSpec.TOKENS).toArray();
    }
}
