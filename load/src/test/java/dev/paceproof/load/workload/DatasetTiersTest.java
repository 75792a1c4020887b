package dev.paceproof.load.workload;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.dataset.Dataset;
import dev.paceproof.load.dataset.TestDatasets;
import dev.paceproof.load.plan.PlannedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetTiersTest {
    @TempDir
    Path folder;

    /** Row i has 10 i words, and one of three kinds, of which "rare" has ten rows. */
    private Prompts rows(String tiering) throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.csv"),
                IntStream.rangeClosed(1, 200)
                        .mapToObj(i -> (i % 20 == 0 ? "rare" : i % 2 == 0 ? "even" : "odd") + "," + i
                                + " a".repeat(10 * i - 1) + "\n")
                        .collect(joining("", "Kind,prompt\n", "")));
        return TestDatasets.inspected(
                new Prompts(
                        List.of(new Prompts.Tier(400, 1), new Prompts.Tier(1500, 1)),
                        8,
                        false,
                        0,
                        0,
                        1,
                        1,
                        file.toString(),
                        null),
                "{'tiering':" + tiering + "}");
    }

    private static Map<String, Long> counts(List<PlannedRequest> requests) {
        return requests.stream().collect(groupingBy(PlannedRequest::tier, counting()));
    }

    @Test
    void eachCategoryGivesItsNumberOfRowsAndEachPhaseOthers() throws IOException {
        Prompts prompts = rows("{'by':'kind','names':[],'weights':[],'rows_per_tier':4}");
        assertThat(prompts.tierNames()).containsExactly("even", "odd", "rare");
        Traffic traffic = Traffic.closed(prompts.facts().rows(), 3);
        Planner planner = Replayed.planner(prompts, traffic);
        List<List<PlannedRequest>> phases = Stream.of(planner.timed(1), planner.warmup(1), planner.untimed(1, 6))
                .map(plan ->
                        Replayed.of(plan, Replayed.workload(prompts, traffic)).requests())
                .toList();
        assertThat(counts(phases.getFirst())).isEqualTo(Map.of("even", 4L, "odd", 4L, "rare", 4L));
        assertThat(counts(phases.get(1))).containsOnlyKeys("even", "odd", "rare");
        assertThat(phases.stream().flatMap(List::stream).map(PlannedRequest::prompt))
                .hasSize(21)
                .doesNotHaveDuplicates();
    }

    @Test
    void weightsShareTheRequestsAndOtherRowsAreCounted() throws IOException {
        Replayed sent =
                Replayed.of(rows("{'by':'kind','names':['rare','odd'],'weights':[3,1]}"), Traffic.closed(20, 1));
        assertThat(counts(sent.requests())).isEqualTo(Map.of("rare", 15L, "odd", 5L));
        assertThat(sent.notes()).contains("No tier is named for 90 rows", "prompts repeat");
    }

    @Test
    void aLengthIsTheServersCountAndAnEmptyTierIsRefused() throws Exception {
        Workload workload =
                Replayed.workload(rows("{'by':'length','names':['400','1500'],'weights':[]}"), Traffic.closed(40, 1));
        Dataset dataset = Dataset.open(workload.prompts(), false);
        RowRequests requests = new RowRequests(
                workload, new Style(new SyntheticText(TokenCosts.GUESS, RequestOptions.Api.CHAT), 0, false), 0);
        TierPools pools = new TierSorter(
                        dataset, requests, prompt -> 100 + prompt.text().split(" ", -1).length, 4096)
                .sort(1, false);
        assertThat(pools.pools().getFirst().rows())
                .containsExactlyInAnyOrder(IntStream.range(0, 30).toArray());
        assertThat(Arrays.stream(pools.pools().getLast().rows()).boxed())
                .hasSize(80)
                .allMatch(row -> row >= 30 && row < 140);
        assertThat(pools.notes()).singleElement().asString().contains("longest tier is too short");
        assertThat(Json.pretty(Json.MAPPER.readValue(Json.pretty(pools), TierPools.class)))
                .isEqualTo(Json.pretty(pools));

        assertThatThrownBy(() -> new TierSorter(
                                dataset, requests, prompt -> 100 + prompt.text().split(" ", -1).length, 400)
                        .sort(1, false))
                .hasMessageContainingAll("\"1500\"", "would not fit the server's context");
    }
}
