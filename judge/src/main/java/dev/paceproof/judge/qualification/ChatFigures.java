package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.result.qualification.ChatSection;
import dev.paceproof.judge.result.qualification.ChatSection.Chats;
import dev.paceproof.judge.result.qualification.ChatSection.OnPrompt;
import dev.paceproof.judge.result.qualification.ChatSection.Paired;
import dev.paceproof.judge.result.qualification.ChatSection.PairedPrompt;
import dev.paceproof.judge.speed.EqualWork;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.stats.Summary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out the latencies on natural prompts. */
final class ChatFigures {
    private ChatFigures() {}

    /** Null when no chat was held. */
    static @Nullable ChatSection of(TrialEvidence evidence, List<Speeds> references, Speeds best) {
        Qualification.Chat plan = evidence.spec().plan(Qualification.class).chat();
        Map<String, Chats> sides = new LinkedHashMap<>();
        evidence.spec()
                .sides()
                .forEach(side -> chats(plan, Labelled.paired(evidence, side.name(), Phase.CHAT))
                        .ifPresent(chats -> sides.put(side.name(), chats)));
        Map<String, Paired> paired = new LinkedHashMap<>();
        for (Speeds speeds : references) {
            List<AnswerPair> answers = speeds.pairs().stream()
                    .flatMap(pair -> pair.answers(Phase.CHAT).stream())
                    .toList();
            if (!answers.isEmpty()) {
                paired.put(speeds.reference(), paired(plan, answers));
            }
        }
        Paired headline = paired.get(best.reference());
        return sides.isEmpty()
                ? null
                : new ChatSection(sides, headline == null ? null : headline.medianReduction(), paired);
    }

    static Optional<Chats> chats(Qualification.Chat plan, List<Labelled> launches) {
        List<RequestRecord> answers = launches.stream()
                .flatMap(each -> each.launch().requests(Phase.CHAT).stream())
                .filter(RequestRecord::completed)
                .toList();
        List<OnPrompt> prompts = IntStream.range(0, plan.prompts().size())
                .mapToObj(index -> {
                    List<RequestRecord> own = answers.stream()
                            .filter(answer -> isOn(index, answer))
                            .toList();
                    return new OnPrompt(
                            index,
                            plan.prompts().get(index),
                            own.size(),
                            (int) own.stream()
                                    .filter(answer -> answer.text().isBlank())
                                    .count(),
                            e2eS(own),
                            Summary.of(own.stream()
                                    .map(answer -> StartupFigures.seconds(Latencies.firstAnswerMs(answer)))),
                            Summary.of(own.stream().map(answer -> (double) answer.outputTokens())));
                })
                .toList();
        return answers.isEmpty()
                ? Optional.empty()
                : Optional.of(new Chats(
                        launches.stream().map(Labelled::label).toList(),
                        launches.size(),
                        plan.warmups(),
                        e2eS(answers),
                        prompts));
    }

    private static boolean isOn(int prompt, RequestRecord answer) {
        return answer.tier().equals(Integer.toString(prompt));
    }

    private static @Nullable Summary e2eS(List<RequestRecord> answers) {
        return Summary.of(answers.stream().map(answer -> Latencies.e2eMs(answer) / 1000));
    }

    private static Paired paired(Qualification.Chat plan, List<AnswerPair> answers) {
        PairedPrompt all = reduction(0, answers);
        return new Paired(
                answers.size(),
                (int) answers.stream().filter(AnswerPair::identical).count(),
                all.medianReduction(),
                all.score(),
                all.scoreInterval(),
                (int) answers.stream().map(AnswerPair::block).distinct().count(),
                IntStream.range(0, plan.prompts().size())
                        .mapToObj(index -> reduction(
                                index,
                                answers.stream()
                                        .filter(pair -> isOn(index, pair.baseline()))
                                        .toList()))
                        .toList());
    }

    private static PairedPrompt reduction(int index, List<AnswerPair> answers) {
        Function<AnswerPair, PairTimes> times = pair -> new PairTimes(
                Latencies.e2eMs(pair.baseline()), EqualWork.candidateMs(pair.baseline(), pair.candidate()));
        Map<Integer, PairTimes> blocks = new TreeMap<>();
        answers.forEach(pair -> blocks.merge(
                pair.block(),
                times.apply(pair),
                (one, other) -> new PairTimes(one.baseline() + other.baseline(), one.candidate() + other.candidate())));
        double[] ratios = PairTimes.logRatios(List.copyOf(blocks.values()));
        return new PairedPrompt(
                index,
                1
                        - requireNonNull(Summary.medianOf(
                                answers.stream().map(times).map(pair -> pair.candidate() / pair.baseline()))),
                PairTimes.score(AnytimeInterval.mean(ratios)),
                AnytimeInterval.of(ratios).map(PairTimes::scores).orElse(null));
    }
}
