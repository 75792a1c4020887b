package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What two sides made of one part of the coverage pass. A step counts only if the baseline answered all of it.
 *
 * @param baselineError why the baseline did not get through one of the part's steps
 * @param candidateFault a sentence on the first request that the baseline answered and the candidate did not
 * @param candidateLimit the length limit that the candidate states, where it kept the candidate from a request
 */
record CoverageAnswers(
        CoveragePart part,
        LaunchPair launches,
        List<AnswerPair> pairs,
        @Nullable String baselineError,
        @Nullable String candidateFault,
        @Nullable Integer candidateLimit) {

    static CoverageAnswers of(TrialSpec spec, LaunchPair launches, CoveragePart part) {

        Map<String, List<RequestRecord>> steps = launches.baseline().requests(part.phase()).stream()
                .filter(part::has)
                .collect(Collectors.groupingBy(RequestRecord::tier, LinkedHashMap::new, Collectors.toList()));
        List<AnswerPair> both = launches.answers(part.phase());
        List<AnswerPair> pairs = new ArrayList<>();
        String baselineError = null;
        String candidateFault = null;
        Integer candidateLimit = null;
        for (Map.Entry<String, List<RequestRecord>> step : steps.entrySet()) {
            List<RequestRecord> asked = step.getValue();
            Optional<RequestRecord> refused =
                    asked.stream().filter(request -> !request.completed()).findFirst();
            if (refused.isPresent()) {
                baselineError = requireNonNullElse(
                        baselineError, requireNonNull(refused.get().error()));
                continue;
            }
            List<AnswerPair> answered = both.stream()
                    .filter(pair -> pair.baseline().tier().equals(step.getKey()))
                    .toList();
            Optional<String> fault = answered.size() < asked.size()
                    ? Optional.of(unanswered(launches.candidate().requests(part.phase()), step.getKey()))
                    : answered.stream()
                            .flatMap(pair -> cutShort(launches, pair).stream())
                            .findFirst();
            Integer limit = statedLimit(spec, launches.candidate());
            if (fault.isEmpty()) {
                pairs.addAll(answered);
            } else if (limit != null && tokensAtOnce(part, asked) > limit) {
                candidateLimit = limit;
            } else {
                candidateFault = requireNonNullElse(candidateFault, fault.get());
            }
        }
        return new CoverageAnswers(part, launches, pairs, baselineError, candidateFault, candidateLimit);
    }

    List<AnswerPair> step(String name) {
        return pairs.stream()
                .filter(pair -> CoveragePart.stepOf(pair.baseline()).equals(name))
                .toList();
    }

    /** In a round every side must serve what the baseline serves, so no limit of its own excuses a candidate. */
    private static @Nullable Integer statedLimit(TrialSpec spec, Launch candidate) {
        if (spec.plan() instanceof JobPlan.CampaignRound) {
            return null;
        }
        return Stream.concat(
                        Stream.ofNullable(candidate.record().capabilities()).map(Capabilities::contextTokens),
                        candidate.record().checks().stream()
                                .filter(check -> check.suite().equals(CheckOutcome.LENGTH_LIMIT))
                                .map(check -> Integer.valueOf(check.id())))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Some engines share one context among all the requests in flight, and each keeps a few tokens back. */
    private static long tokensAtOnce(CoveragePart part, List<RequestRecord> step) {
        LongStream sizes = step.stream()
                .mapToLong(request -> requireNonNullElse(
                                request.inputTokens(), request.prompt().text().length() / 4)
                        + request.maxTokens()
                        + 8L);
        return part == CoveragePart.LADDER || part == CoveragePart.PREFIX_CACHE
                ? sizes.max().orElse(0)
                : sizes.sum();
    }

    private static String unanswered(List<RequestRecord> requests, String tier) {
        return requests.stream()
                .filter(request -> request.tier().equals(tier) && !request.completed())
                .findFirst()
                .map(request -> "it fails a request that the baseline answers: " + request.error())
                .orElse("it had stopped answering");
    }

    private static Optional<String> cutShort(LaunchPair launches, AnswerPair pair) {
        RequestRecord own = pair.baseline();
        RequestRecord other = pair.candidate();
        Integer sent = own.inputTokens();
        Integer read = other.inputTokens();
        // Templates differ, and most of all in how they write out tools.
        if (sent != null && read != null && read > 0 && read < 0.8 * sent - 200) {
            return Optional.of(
                    "it reads " + Format.count((long) read) + " tokens of a prompt of " + Format.count((long) sent));
        }
        RequestOptions options = pair.options();
        Capabilities engine = launches.candidate().record().capabilities();
        boolean mustFill = (options == null || options.fixedLength())
                && engine != null
                && engine.traits().keepsFixedLength() == Traits.FixedLength.YES
                && other.countSource() == RequestRecord.CountSource.USAGE
                && own.outputTokens() >= own.maxTokens()
                && CoveragePart.LONG_ANSWER.has(own);
        return mustFill && other.outputTokens() < other.maxTokens() && "length".equals(other.finishReason())
                ? Optional.of("it cuts an answer of " + other.maxTokens() + " tokens off after " + other.outputTokens())
                : Optional.empty();
    }
}
