package dev.paceproof.judge.pinned;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Holds judge 1 to what its first release made of the planted trials in {@link CaseList}. The snapshot is never made
 * again: a difference means that old evidence would get a new result.
 *
 * <p>Sentences may be reworded, so they are only counted, unless {@code -Dpaceproof.prose=true} is given.
 */
class SnapshotTest {
    private static final boolean EXACT_PROSE = Boolean.getBoolean("paceproof.prose");
    /** Each holds a sentence, or a list or a map of them. */
    private static final Set<String> PROSE =
            Set.of("summary", "reasons", "warnings", "limits", "note", "detail", "details", "absent");

    private static final Set<String> ADDED_LATER = Set.of("reason_codes", "traits");

    private static final List<CaseList.Case> CASES = CaseList.all();
    private static final Map<String, JsonNode> SNAPSHOT = read();

    private static Map<String, JsonNode> read() {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(
                new GZIPInputStream(SnapshotTest.class.getResourceAsStream("/judge-1.jsonl.gz")),
                StandardCharsets.UTF_8))) {
            Map<String, JsonNode> cases = new LinkedHashMap<>();
            lines.lines()
                    .map(Json.MAPPER::readTree)
                    .forEach(line -> cases.put(line.path("name").asString(), line));
            return cases;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void everyCaseOfTheSnapshotIsStillRun() {
        assertThat(CASES.stream().map(CaseList.Case::name).toList()).isEqualTo(List.copyOf(SNAPSHOT.keySet()));
    }

    @TestFactory
    Stream<DynamicTest> everyComparisonAndCheckIsJudgedAsItWas() {
        return holdToSnapshot("compare|check");
    }

    /** These cost more, so mutation testing of the gates leaves them out. */
    @TestFactory
    @Tag("many-sides")
    Stream<DynamicTest> everyAblationRoundAndQualificationIsJudgedAsItWas() {
        return holdToSnapshot("(?!compare|check)");
    }

    private static Stream<DynamicTest> holdToSnapshot(String jobs) {
        Pattern start = Pattern.compile(jobs);
        return CASES.stream()
                .filter(each -> start.matcher(each.name()).lookingAt())
                .map(each -> DynamicTest.dynamicTest(
                        each.name(),
                        () -> assertThat(differences(SNAPSHOT.get(each.name()), each.judged()))
                                .as(each.name())
                                .isEmpty()));
    }

    private static List<String> differences(JsonNode pinned, JsonNode now) {
        List<String> found = new ArrayList<>();
        compare("", pinned, now, false, found);
        return found;
    }

    private static void compare(String path, JsonNode pinned, JsonNode now, boolean prose, List<String> found) {
        if (pinned.equals(now)) {
            return;
        }
        if (pinned.isObject() && now.isObject()) {
            Set<String> keys = new LinkedHashSet<>(pinned.propertyNames());
            now.propertyNames().stream()
                    .filter(key -> !ADDED_LATER.contains(key))
                    .forEach(keys::add);
            keys.forEach(key ->
                    compare(path + "/" + key, pinned.path(key), now.path(key), prose || PROSE.contains(key), found));
        } else if (pinned.isArray() && now.isArray() && pinned.size() == now.size()) {
            for (int i = 0; i < pinned.size(); i++) {
                compare(path + "/" + i, pinned.get(i), now.get(i), prose, found);
            }
        } else if (!(prose && !EXACT_PROSE && pinned.isString() && now.isString())) {
            found.add(path + " was " + (pinned.isMissingNode() ? "absent" : pinned) + ", and is "
                    + (now.isMissingNode() ? "absent" : now));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'score': 0.5000000000000001, 'more': null, 'verdict': 'faster', 'reasons': ['A.']}",
                "{'score': '0.5', 'more': null, 'verdict': 'faster', 'reasons': ['A.']}",
                "{'score': 0.5, 'verdict': 'faster', 'reasons': ['A.']}",
                "{'score': 0.5, 'more': null, 'verdict': 'slower', 'reasons': ['A.']}",
                "{'score': 0.5, 'more': null, 'verdict': 'faster', 'reasons': ['A.', 'B.']}",
                "{'score': 0.5, 'more': null, 'verdict': 'faster', 'reasons': ['A.'], 'new': null}"
            })
    void theComparisonSeesEachKindOfChange(String changed) {
        JsonNode pinned = Json.MAPPER.readTree(
                "{'score': 0.5, 'more': null, 'verdict': 'faster', 'reasons': ['A.']}".replace('\'', '"'));
        assertThat(differences(pinned, Json.MAPPER.readTree(changed.replace('\'', '"'))))
                .hasSize(1);
    }

    private static Stream<JsonNode> results(String job) {
        return SNAPSHOT.entrySet().stream()
                .filter(line -> line.getKey().startsWith(job))
                .map(line -> line.getValue().path("result"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compare                   | verdict | invalid incorrect over_budget faster not_slower slower equivalent inconclusive
            qualify                   | verdict | invalid incorrect over_budget faster not_slower slower equivalent inconclusive
            ablate                    | outcome | winner no_winner screened invalid unfinished
            ablate                    | verdict | invalid incorrect over_budget faster screened slower equivalent inconclusive
            round                     | outcome | scored void unfinished
            round                     | verdict | invalid incorrect over_budget faster screened slower equivalent inconclusive
            check alone               | passed  | true false
            check against a reference | passed  | true false
            """)
    void theSnapshotReachesEveryVerdict(String job, String key, String verdicts) {
        Stream<JsonNode> reached = results(job)
                .flatMap(result -> result.has(key) ? Stream.of(result.get(key)) : result.findValues(key).stream());
        assertThat(reached.map(JsonNode::asString).distinct()).containsExactlyInAnyOrder(verdicts.split(" "));
    }

    /** Riders are left out of a result when none rode, and a check with no reference has nothing to match. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compare                   | /gates             | passed failed not_run | stability switches json_canary list_canary output token_counts fidelity sampling protocol quality ceilings
            compare                   | /gates             | passed failed         | riders
            qualify                   | /gates             | passed failed not_run | stability switches json_canary list_canary output token_counts fidelity sampling protocol quality ceilings
            qualify                   | /gates             | passed failed         | riders
            qualify                   | /final_smoke/gates | passed failed not_run | (lifecycle) json_canary list_canary protocol (smoke_command)
            qualify                   | /final_smoke/gates | passed failed         | switches
            qualify                   | /targets           | passed failed         | speedup output_tokens_per_s ttft chat_latency startup cold_startup unload memory gpu_memory quality exact_matches startup_regression memory_regression gpu_memory_regression ttft_regression
            qualify                   | /targets           | undecided             | speedup startup_regression memory_regression
            qualify                   | /targets           | not_run               | gpu_memory gpu_memory_regression
            check alone               | /gates             | passed failed not_run | stability json_canary list_canary output sampling protocol
            check alone               | /gates             | passed not_run        | quality
            check alone               | /gates             | not_run               | match
            check against a reference | /gates             | passed failed not_run | stability json_canary list_canary output token_counts sampling protocol quality match
            """)
    void theSnapshotReachesEveryStatusOfEveryGate(String job, String place, String statuses, String gates) {
        Map<String, Set<String>> reached = new HashMap<>();
        results(job)
                .flatMap(result -> result.at(place).properties().stream())
                .forEach(gate -> reached.computeIfAbsent(gate.getKey().replace(' ', '_'), _ -> new HashSet<>())
                        .add(gate.getValue().path("status").asString()));
        assertThat(gates.split(" "))
                .allSatisfy(gate -> assertThat(reached.get(gate)).as(gate).contains(statuses.split(" ")));
    }

    @Test
    void theTwoCasesOfEachThresholdAreJudgedDifferently() {
        List<String> within = SNAPSHOT.keySet().stream()
                .filter(name -> name.endsWith(CaseList.WITHIN))
                .toList();
        assertThat(within)
                .hasSizeGreaterThan(100)
                .filteredOn(name -> decisions(SNAPSHOT.get(name))
                        .equals(decisions(SNAPSHOT.get(name.replace(CaseList.WITHIN, CaseList.BEYOND)))))
                .isEmpty();
    }

    /** What was decided, without the figures, which differ anyway. */
    private static List<Object> decisions(JsonNode line) {
        JsonNode result = line.path("result");
        return List.of(
                line.path("steps")
                        .valueStream()
                        .map(step -> step.asString().replaceAll(";.*", ""))
                        .toList(),
                result.findValues("verdict"),
                result.findValues("status"),
                result.path("outcome"),
                result.path("warnings").size(),
                result.path("limits").size());
    }
}
