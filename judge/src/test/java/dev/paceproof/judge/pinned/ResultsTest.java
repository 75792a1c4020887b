package dev.paceproof.judge.pinned;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.ResultComparison;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.RunResult;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What holds for every result of the pinned cases, which reach every verdict and gate. */
class ResultsTest {
    private static final List<RunResult> RESULTS = CaseList.all().stream()
            .map(each -> (RunResult) each.judge().apply(each.trial().get()))
            .toList();

    private static JsonNode written(Object result) {
        return Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(result));
    }

    @Test
    void eachIsReadBackWholeAndVerifies() {
        assertThat(RESULTS).allSatisfy(result -> {
            JsonNode written = written(result);
            assertThat(written(Json.MAPPER.treeToValue(written, result.getClass())))
                    .isEqualTo(written);
            assertThat(ResultComparison.differences(written, 1, result.asRecord()))
                    .isEmpty();
        });
    }

    @Test
    void eachReasonHasACodeAndTheCodesAreTheseForGood() {
        Set<String> codes = new TreeSet<>();
        RESULTS.stream()
                .map(ResultsTest::written)
                .flatMap(result -> Stream.concat(
                        Stream.of(result),
                        Stream.of("variants", "entries")
                                .flatMap(key -> result.path(key).valueStream())))
                .forEach(part -> {
                    assertThat(part.required("reason_codes").size())
                            .isEqualTo(part.required("reasons").size());
                    part.get("reason_codes").forEach(code -> codes.add(code.asString()));
                });
        assertThat(codes).containsExactly("""
        artifact_differs baseline_failed baseline_unstable canary_failed canary_not_run ceiling_broken
        client_saturated equivalent faster fidelity_failed fidelity_not_run files_changed first_answer_failed
        gpu_vanished leader_not_judged lifecycle_failed match_failed metric_not_measured not_screened not_slower
        output_failed output_not_run own_failure riders_failed sampling_failed sampling_not_run slower
        smoke_command_failed smoke_command_not_run speed_undecided stability_failed stability_not_run start_failed
        suite_failed suite_not_run switches_failed switches_not_run target_missed target_not_measured
        target_undecided time_budget_ended token_counts_failed too_few_pairs unfinished""".split("\\s+"));
    }

    @Test
    void anExitStatusOfZeroGoesWithAPassAndFiveWithOurOwnFailure() {
        assertThat(RESULTS).allSatisfy(result -> {
            String brief = result.brief().replaceAll("[, ].*", "");
            assertThat(result.exitStatus() == 0)
                    .as(result.brief())
                    .isEqualTo(Set.of("faster", "not_slower", "winner", "qualified", "scored", "passed")
                            .contains(brief));
            if (written(result).path("reason_codes").toString().contains("own_failure")
                    && !(result instanceof CheckResult)) {
                assertThat(result.exitStatus()).isEqualTo(5);
            }
        });
    }
}
