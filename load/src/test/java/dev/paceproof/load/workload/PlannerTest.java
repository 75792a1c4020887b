package dev.paceproof.load.workload;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.Prompt.Message;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Prompts.Tier;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Traffic.Arrivals;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.dataset.TestDatasets;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlannerTest {
    private static final TokenCosts WORDS = new TokenCosts(10, 0, Set.of(), null);
    private static final Traffic REPLAY = new Traffic(null, null, null, null, Arrivals.TRACE, 1, null, null, 2);

    @TempDir
    Path folder;

    private static Planner planner(Prompts prompts, Traffic traffic) {
        RequestOptions options = new RequestOptions(
                RequestOptions.Api.CHAT, null, true, null, null, null, true, new TreeMap<>(), new TreeMap<>());
        return Planner.fit(new Workload(null, prompts, traffic, options, null, 1000), WORDS, 4096);
    }

    private static Prompts stories(int prefix, int turns, Tier... tiers) {
        return new Prompts(List.of(tiers), 8, true, 0, prefix, 2, turns, null, null);
    }

    private Prompts file(int turns, String content) throws IOException {
        Path file = Files.writeString(folder.resolve("rows"), content);
        return TestDatasets.inspected(new Prompts(List.of(), 8, false, 0, 0, 1, turns, file.toString(), null), "{}");
    }

    private static List<PlannedRequest> all(RequestPlan plan) {
        List<PlannedRequest> requests = new ArrayList<>();
        try (plan) {
            for (PlannedRequest next = plan.next(); next != null; next = plan.next()) {
                requests.add(next);
                while (next.followUp() != null) {
                    next = next.followUp().after("the server's answer");
                    requests.add(next);
                }
            }
        }
        return requests;
    }

    private static List<String> texts(RequestPlan plan) {
        return all(plan).stream().map(request -> request.prompt().text()).toList();
    }

    private static int tokens(PlannedRequest request) {
        return 10 + request.prompt().text().split(" ", -1).length;
    }

    @Test
    void tiersShareTheRequestsByWeightAndNoneGoesWithout() {
        Prompts prompts = stories(0, 1, new Tier(32, 3), new Tier(64, 1), new Tier(500, 0.001));
        List<PlannedRequest> requests =
                all(planner(prompts, Traffic.closed(21, 2)).timed(1));
        assertThat(requests.stream().collect(groupingBy(PlannedRequest::tier, counting())))
                .isEqualTo(Map.of("32", 15L, "64", 5L, "500", 1L));
        assertThat(requests).allMatch(request -> request.tier().equals("" + tokens(request)));
    }

    @Test
    void aSeedRepeatsItsPromptsAndNoOtherPhaseOrSeedHasThem() {
        Planner planner = planner(stories(0, 1, new Tier(40, 1), new Tier(50, 9)), Traffic.closed(30, 3));
        assertThat(texts(planner.timed(1))).isEqualTo(texts(planner.timed(1)));
        assertThat(Stream.of(planner.timed(1), planner.timed(2), planner.warmup(1), planner.untimed(1, 7))
                        .flatMap(plan -> texts(plan).stream())
                        .map(text -> text.substring(0, 40)))
                .hasSize(70)
                .doesNotHaveDuplicates();
        assertThat(all(planner.warmup(1))).extracting(PlannedRequest::tier).contains("40", "50");
    }

    @Test
    void aRepeatHasTheTimedPromptsFillsTheSlotsAndGoesOnToOthers() {
        Planner planner = planner(stories(0, 1, new Tier(40, 1), new Tier(50, 9)), Traffic.closed(10, 4));
        List<String> timed = texts(planner.timed(1));
        assertThat(texts(planner.repeated(1, 6))).isEqualTo(timed.subList(0, 6));
        assertThat(texts(planner.repeated(1, 1))).isEqualTo(timed.subList(0, 4));
        assertThat(texts(planner.repeated(1, 15)))
                .hasSize(15)
                .doesNotHaveDuplicates()
                .containsAll(timed);
        assertThat(all(planner.repeated(1, 15)))
                .extracting(PlannedRequest::index)
                .doesNotHaveDuplicates();
        assertThat(planner.repeated(1, 6).slots(0, 0)).isEqualTo(4);
    }

    @Test
    void aRepeatKeepsConversationsWholeAndTheirPrefixesShared() {
        Planner planner =
                planner(stories(0, 3, new Tier(40, 1)), Traffic.closed(12, 2)).withScriptedHistory();
        RequestPlan repeat = planner.repeated(1, 4);
        assertThat(repeat.sharesPrefixes()).isTrue();
        List<PlannedRequest> openers =
                Stream.generate(repeat::next).takeWhile(Objects::nonNull).toList();
        assertThat(openers).extracting(PlannedRequest::index).containsExactly(0L, 3L);
        PlannedRequest last =
                openers.getFirst().followUp().after("one").followUp().after("two");
        assertThat(last.index()).isEqualTo(2);
        assertThat(last.followUp()).isNull();
        assertThat(last.prompt())
                .isEqualTo(planner.timed(1)
                        .next()
                        .followUp()
                        .after("a")
                        .followUp()
                        .after("b")
                        .prompt());
    }

    @Test
    void spreadLengthsStayWithinTheirShare() {
        Prompts prompts = new Prompts(List.of(new Tier(100, 1)), 10, true, 0.2, 0, 1, 1, null, null);
        List<PlannedRequest> requests =
                all(planner(prompts, Traffic.closed(400, 1)).timed(1));
        assertThat(requests.stream().map(PlannerTest::tokens)).contains(80, 120).allMatch(n -> n >= 80 && n <= 120);
        assertThat(requests).extracting(PlannedRequest::maxTokens).containsOnly(8, 9, 10, 11, 12);
    }

    @Test
    void aGroupSharesItsPrefixAndNothingMore() {
        RequestPlan plan =
                planner(stories(60, 1, new Tier(100, 1)), Traffic.closed(10, 1)).timed(1);
        assertThat(plan.sharesPrefixes()).isTrue();
        List<List<String>> words = texts(plan).stream().map(Grammar::split).toList();
        assertThat(words).allMatch(prompt -> prompt.size() == 90);
        assertThat(words.stream().map(prompt -> prompt.subList(0, 60)).distinct())
                .hasSize(2);
        assertThat(words.stream().map(prompt -> prompt.subList(60, 65)).distinct())
                .hasSize(10);
    }

    @Test
    void turnsCarryTheServersAnswerUnlessScripted() {
        Planner planner = planner(stories(0, 3, new Tier(40, 1)), Traffic.closed(5, 1));
        List<PlannedRequest> requests = all(planner.timed(1));
        assertThat(requests).extracting(PlannedRequest::index).containsExactly(0L, 1L, 2L, 3L, 4L);
        assertThat(requests)
                .extracting(request -> request.prompt().messages().size())
                .containsExactly(1, 3, 5, 1, 3);
        assertThat(requests.get(2).prompt().messages()).contains(new Message("assistant", "the server's answer"));
        assertThat(texts(planner.withScriptedHistory().timed(1))).noneMatch(text -> text.contains("server's"));
    }

    @Test
    void aDurationEndsTheSchedule() {
        Traffic traffic = new Traffic(null, 1000L, null, 4.0, Arrivals.CONSTANT, 1, null, null, 1);
        assertThat(all(planner(stories(0, 1, new Tier(40, 1)), traffic).timed(1)))
                .extracting(PlannedRequest::arrivalUs)
                .containsExactly(0L, 250_000L, 500_000L, 750_000L);
    }

    @Test
    void whatCannotFitIsRefused() {
        assertThat(all(planner(stories(0, 1, new Tier(4088, 1)), Traffic.closed(1, 1))
                        .timed(1)))
                .hasSize(1);
        assertThatThrownBy(() -> planner(stories(0, 1, new Tier(4089, 1)), Traffic.closed(1, 1)))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("4097", "4096");
        assertThatThrownBy(() -> planner(stories(64, 1, new Tier(64, 1)), Traffic.closed(1, 1)))
                .hasMessageContaining("shared prefix of 64");
    }

    @Test
    void phasesTakeDifferentRowsWhileTheFileLasts() throws IOException {
        Prompts prompts =
                file(1, IntStream.range(0, 20).mapToObj(i -> "row " + i + "\n").collect(joining()));
        Planner planner = planner(prompts, Traffic.closed(10, 4));
        assertThat(Stream.of(planner.timed(1), planner.warmup(1), planner.untimed(1, 6))
                        .flatMap(plan -> texts(plan).stream()))
                .hasSize(20)
                .allMatch(text -> text.startsWith("row "))
                .doesNotHaveDuplicates();
        assertThat(Set.copyOf(texts(planner.timed(1)))).isNotEqualTo(Set.copyOf(texts(planner.timed(2))));
        RequestPlan enough = planner.timed(1);
        all(enough);
        assertThat(enough.notes()).isEmpty();

        Planner tooMany = planner.withTraffic(Traffic.closed(45, 4));
        RequestPlan repeating = tooMany.timed(1);
        assertThat(texts(repeating)).hasSize(45);
        assertThat(texts(tooMany.warmup(1))).hasSize(4).noneMatch(text -> text.startsWith("row "));
        assertThat(repeating.notes()).singleElement().asString().contains("20 rows for 45 requests");
    }

    @Test
    void aTraceKeepsItsTimesLengthsAndSharedBlocks() throws IOException {
        Prompts trace = file(1, """
                {"timestamp": 1000, "input_length": 1200, "output_length": 5, "hash_ids": [1, 2, 3]}
                {"timestamp": 1500, "input_length": 1100, "output_length": 7, "hash_ids": [1, 4, 5]}
                """);
        List<PlannedRequest> requests = all(planner(trace, REPLAY).timed(1));
        assertThat(requests).extracting(PlannedRequest::arrivalUs).containsExactly(0L, 250_000L);
        assertThat(requests).extracting(PlannedRequest::maxTokens).containsExactly(5, 7);
        assertThat(requests).extracting(PlannerTest::tokens).containsExactly(1200, 1100);
        List<String> first = Grammar.split(requests.get(0).prompt().text());
        List<String> second = Grammar.split(requests.get(1).prompt().text());
        assertThat(first.subList(0, 512)).isEqualTo(second.subList(0, 512));
        assertThat(first.subList(512, 520)).isNotEqualTo(second.subList(512, 520));
    }

    @Test
    void aDialogueIsReplayedTurnByTurnAndAHistoryIsSentWhole() throws IOException {
        String turns = """
                [{"from": "human", "value": "a"}, {"from": "gpt", "value": "twelve chars"},
                 {"from": "human", "value": "b"}, {"from": "gpt", "value": "last"}]}""";
        String dialogue = "{\"conversations\": " + turns;
        assertThat(all(planner(file(1, dialogue), Traffic.closed(1, 1)).timed(1)))
                .containsExactly(new PlannedRequest(0, "dataset", Prompt.of("a"), 3, null, null));
        assertThat(texts(planner(file(5, dialogue), Traffic.closed(2, 1))
                        .withScriptedHistory()
                        .timed(1)))
                .containsExactly("a", "a\n\ntwelve chars\n\nb");
        assertThat(texts(planner(file(1, "{\"messages\": " + turns), Traffic.closed(1, 1))
                        .timed(1)))
                .containsExactly("a\n\ntwelve chars\n\nb");
    }
}
