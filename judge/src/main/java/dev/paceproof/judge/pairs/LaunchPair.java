package dev.paceproof.judge.pairs;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A block in which both sides got through every phase.
 *
 * @param setAside whether the host disturbed it. Such a pair counts for the gates, and never for speed
 */
public record LaunchPair(int block, String first, Launch baseline, Launch candidate, boolean setAside) {
    public LaunchPair(int block, String first, Launch baseline, Launch candidate) {
        this(block, first, baseline, candidate, false);
    }

    /** Every such block of a trial, in order. */
    public static List<LaunchPair> allOf(TrialEvidence evidence) {
        List<LaunchPair> pairs = new ArrayList<>();
        for (Attempt attempt : evidence.attempts()) {
            BlockRecord closing = attempt.closing();
            Optional<Launch> baseline = attempt.launch(Side.BASELINE).filter(LaunchPair::sound);
            Optional<Launch> candidate = attempt.launch(Side.CANDIDATE).filter(LaunchPair::sound);
            if (closing != null && baseline.isPresent() && candidate.isPresent()) {
                pairs.add(new LaunchPair(
                        attempt.block(),
                        closing.order().getFirst(),
                        baseline.get(),
                        candidate.get(),
                        closing.setAside()));
            }
        }
        return pairs;
    }

    /** Whether a launch got through the phases that a pair needs. */
    public static boolean sound(Launch launch) {
        return launch.record().failure() == null && launch.phases().containsKey(Phase.CANARY_AFTER);
    }

    public Launch launch(String side) {
        return side.equals(Side.BASELINE) ? baseline : candidate;
    }

    /** The requests of a phase that both sides completed. In a phase that runs for a time, one side may have more. */
    public List<AnswerPair> answers(Phase phase) {
        Map<Long, RequestRecord> others = new HashMap<>();
        candidate.requests(phase).forEach(request -> others.put(request.index(), request));
        List<AnswerPair> pairs = new ArrayList<>();
        for (RequestRecord own : baseline.requests(phase)) {
            RequestRecord other = others.get(own.index());
            if (other != null && own.completed() && other.completed() && own.hasPromptOf(other)) {
                pairs.add(new AnswerPair(block, phase, own, other, baseline.options(phase, own.index())));
            }
        }
        return pairs;
    }

    /** Whether the two were launched apart, each in its screen. Such a pair counts for the gates, and never for speed. */
    public boolean screened() {
        return candidate.isFor(Purpose.SCREEN);
    }

    /** The answers given under load: timed, topped up, or in the throughput grid. */
    public List<AnswerPair> answersUnderLoad() {
        return Stream.of(Phase.LOAD, Phase.TOP_UP, Phase.THROUGHPUT)
                .flatMap(phase -> answers(phase).stream())
                .toList();
    }

    /** The answers to score. The seed picks them, so a candidate cannot know which they are. */
    public List<AnswerPair> sample(long seed, int size) {
        return answersUnderLoad().stream()
                .sorted(Comparator.comparingLong(pair -> Seeds.derive(
                        seed, Json.word(pair.phase()), block, pair.baseline().index())))
                .limit(size)
                .toList();
    }
}
