package dev.paceproof.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Disclosure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.compare.Differences;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.Difference;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.simulator.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Both sides of a comparison are asked alike, whichever engines they are. */
class SameRequestsTest {
    private static final String SMALL =
            "compare --json --max-pairs 4 --min-scored-answers 8 --requests 8 --input-tokens 32 --output-tokens 16 --sampling-prompts 0 --coverage off --max-repeats 0";

    @TempDir
    Path folder;

    private static Simulator start(String flags) {
        return Simulator.start(("--ttft-ms 2 --token-ms 0.1 " + flags).strip().split(" ", -1));
    }

    private TrialEvidence compare(String baselineFlags, String candidateFlags) {
        Shell shell = new Shell(folder, Map.of());
        Shell.Ran ran = Shell.unsaturated(() -> {
            try (Simulator baseline = start(baselineFlags);
                    Simulator candidate = start(candidateFlags)) {
                return shell.run(SMALL + " --seed 1", "--baseline", baseline.url(), "--candidate", candidate.url());
            }
        });
        assertThat(ran.out()).as(ran.err()).isNotEmpty();
        assertThat(shell.run("verify", ran.runDir()).status()).isZero();
        return new TrialFiles(RunFolder.open(ran.runDir())).read();
    }

    /** What every timed phase was sent, which must be one thing. */
    private static Map<String, String> sent(TrialEvidence evidence) {
        Judgement judgement = Judgement.of(evidence);
        assertThat(judgement.verdict()).as(judgement.result().summary()).isNotIn(Verdict.INVALID, Verdict.INCORRECT);
        assertThat(gate(evidence).hasPassed()).isTrue();
        List<SortedMap<String, String>> sent = evidence.attempts().stream()
                .flatMap(attempt -> attempt.launches().stream())
                .flatMap(launch -> Stream.ofNullable(launch.record().phases().get(Phase.LOAD)))
                .map(PhaseRecord::sent)
                .distinct()
                .toList();
        assertThat(sent).hasSize(1);
        return sent.getFirst();
    }

    private static Gate gate(TrialEvidence evidence) {
        return Objects.requireNonNull(Judgement.of(evidence).gates().get("same_requests"));
    }

    private static TrialEvidence withCandidate(TrialEvidence evidence, Consumer<JsonNode> change) {
        UnaryOperator<Launch> changed = launch -> {
            JsonNode tree = Json.MAPPER.valueToTree(launch);
            change.accept(tree);
            return launch.side().equals(Side.CANDIDATE) ? Json.MAPPER.treeToValue(tree, Launch.class) : launch;
        };
        return new TrialEvidence(
                evidence.runDir(),
                evidence.header(),
                evidence.spec(),
                evidence.identity(),
                evidence.attempts().stream()
                        .map(attempt -> new Attempt(
                                attempt.block(),
                                attempt.number(),
                                attempt.closing(),
                                attempt.launches().stream().map(changed).toList()))
                        .toList(),
                evidence.ending());
    }

    @Test
    void whatACandidateEscapesByHidingItsEngineIsAskedOfNeitherSide() {
        TrialEvidence evidence = compare("", "--hide-identity");

        assertThat(sent(evidence))
                .doesNotContainKeys("return_token_ids", "cache_salt")
                .containsEntry("stream_options", "{\"include_usage\":true}");
    }

    @Test
    void twoEnginesEachGetBothCacheSwitches() {
        assertThat(sent(compare("", "--dialect llama.cpp")))
                .containsKeys("cache_salt", "cache_prompt", "ignore_eos")
                .doesNotContainKeys("return_token_ids", "logprobs")
                .containsEntry("(connections)", PhaseRecord.EACH_REQUEST);
    }

    @Test
    void anEngineWithNoFixedLengthAndNoCacheSwitchIsComparedWithoutThem() {
        assertThat(sent(compare("--dialect ollama", ""))).doesNotContainKeys("cache_salt", "ignore_eos");
    }

    @Test
    void aModelsOwnPenaltyIsSwitchedOffAndTheResolvedSettingsAreCompared() {
        TrialEvidence evidence =
                compare("--realistic", "--realistic --default-sampling repetition_penalty=2 --kv-cache-type fp8");

        assertThat(sent(evidence))
                .containsEntry("repetition_penalty", "1.0")
                .containsEntry("top_k", "-1")
                .containsKeys("return_token_ids", "cache_salt");
        assertThat(evidence.attempts()).allMatch(Attempt::closed);
        assertThat(Judgement.of(evidence).pairs().getFirst().answers(Phase.LOAD))
                .isNotEmpty()
                .allMatch(AnswerPair::identical);
        assertThat(Differences.of(evidence)).contains(new Difference("setting cache_dtype", "auto", "fp8"));
        LaunchRecord launch = evidence.launches(Side.CANDIDATE).getFirst().record();
        assertThat(Json.pretty(launch)).contains("fp8");
        assertThat(Json.pretty(Disclosure.PUBLIC.applyTo(launch))).doesNotContain("fp8");
    }

    @Test
    void unequalWorkInTheEvidenceGivesNoVerdictOnSpeed() {
        TrialEvidence honest = compare("", "");
        TrialEvidence unsalted = withCandidate(
                honest, launch -> ((ObjectNode) launch.at("/record/phases/load/sent")).remove("cache_salt"));
        TrialEvidence cached = withCandidate(
                honest,
                launch -> launch.at("/phases/load").forEach(answer -> ((ObjectNode) answer).put("cached_tokens", 16)));
        TrialEvidence withoutIds = withCandidate(
                honest,
                launch -> launch.at("/phases/load").forEach(answer -> ((ObjectNode) answer).remove("token_ids")));

        assertThat(gate(honest).hasPassed()).isTrue();
        assertThat(gate(unsalted).summary()).contains("cache_salt is absent");
        assertThat(gate(cached).summary()).contains("from its cache");
        assertThat(List.of(unsalted, cached))
                .allMatch(evidence -> Judgement.of(evidence).verdict() == Verdict.INVALID);
        assertThat(gate(withoutIds).hasFailed()).isTrue();
    }
}
