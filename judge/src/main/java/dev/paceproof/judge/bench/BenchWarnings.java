package dev.paceproof.judge.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.Round;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.RequestRecord.CountSource;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.metrics.StreamWarnings;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.result.bench.ServerView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Watches one load's completed requests for whatever makes its figures mean less than they seem to. */
final class BenchWarnings {
    /** Tokenizing text again moves a few tokens in a hundred, and engines leave a few ids out. */
    private static final double COUNT_TOLERANCE = 0.1;

    private static final double FOREIGN_TOKENS_TOLERANCE = 0.05;

    /** One tier's prompts whose length, as the server counts it, is not the one asked for. */
    private static final class Mismatches {
        private final int asked;
        private long requests;
        private long countedTokens;

        Mismatches(int asked) {
            this.asked = asked;
        }
    }

    private final Workload workload;
    private final Map<String, Mismatches> lengths = new LinkedHashMap<>();
    private final Set<String> noticed = new LinkedHashSet<>();
    private final StreamWarnings streams = new StreamWarnings();
    private final List<PhaseRecord> phases = new ArrayList<>();
    private long countedByChunks;
    private long shortAnswers;
    private long longAnswers;
    private long missingTokens;
    private long contradicted;
    private String contradiction = "";

    BenchWarnings(Workload workload) {
        this.workload = workload;
        if (workload.prompts().dataset() == null) {
            workload.prompts().tiers().forEach(tier -> lengths.put(tier.name(), new Mismatches(tier.inputTokens())));
        }
    }

    void add(RequestRecord request) {
        Mismatches tier = lengths.get(request.tier());
        Integer counted = request.inputTokens();
        if (tier != null
                && counted != null
                && request.prompt().messages().size() == 1
                && Math.abs(counted - tier.asked)
                        > tier.asked * workload.prompts().lengthSpread()) {
            tier.requests++;
            tier.countedTokens += counted;
        }
        int output = request.outputTokens();
        streams.add(request.chunks());
        if (output < request.maxTokens()
                && request.outlineOver(workload.request()).fixedLength()) {
            shortAnswers++;
            missingTokens += request.maxTokens() - output;
        } else if (output > request.maxTokens()) {
            longAnswers++;
        }
        if (request.countSource() == CountSource.CHUNKS) {
            countedByChunks++;
        } else if (request.countSource() == CountSource.USAGE) {
            checkUsage(request);
        }
    }

    private void checkUsage(RequestRecord request) {
        int usage = request.outputTokens();
        int[] ids = request.tokenIds();
        if (ids != null && ids.length > 0 && disagree(usage, ids.length, 1) && contradicted++ == 0) {
            contradiction = usage + " tokens beside " + ids.length + " token ids";
        } else if (ids == null && request.chunks().count() > usage + 1 && contradicted++ == 0) {
            contradiction = usage + " tokens in " + request.chunks().count() + " chunks of text";
        }
    }

    /** Each answer may end in a token that has no text. */
    private static boolean disagree(long usage, long other, int answers) {
        return Math.abs(usage - other) > Math.max(answers, usage * COUNT_TOLERANCE);
    }

    void end(Round round) {
        noticed.addAll(round.warnings());
        phases.add(round.phase());
        Round.Recount recount = round.recount();
        if (recount != null && disagree(recount.usageTokens(), recount.tokenizerTokens(), recount.answers())) {
            noticed.add(
                    "The server's usage gives %d tokens for %s in which its tokenizer counts %d. The figures use the usage."
                            .formatted(
                                    recount.usageTokens(),
                                    Format.counted(recount.answers(), "answer"),
                                    recount.tokenizerTokens()));
        }
        Integer slots = round.traffic().concurrency();
        if (slots != null && !round.traffic().scheduled() && round.requests() < slots) {
            noticed.add("%s cannot fill %d slots. Ask for more requests."
                    .formatted(Format.counted(round.requests(), "request"), slots));
        }
        if (round.phase().client().saturated()) {
            noticed.add(
                    "The client was saturated, so it may have set the pace and not the server. Lower the load, or give the client a core of its own.");
        }
    }

    List<String> warnings(Figures.Tier all, @Nullable ServerView server) {
        List<String> warnings = new ArrayList<>(noticed);
        warnings.addAll(PhaseRecord.distinctNotes(phases.stream()));
        warnings.addAll(streams.sentences());
        long completed = all.requests().completed();
        for (Mismatches tier : lengths.values()) {
            if (tier.requests > 0) {
                warnings.add(
                        "Prompts of %d tokens were asked for, and the server counted %d on average in %s. Its count includes the chat template."
                                .formatted(
                                        tier.asked,
                                        Math.round((double) tier.countedTokens / tier.requests),
                                        Format.counted(tier.requests, "request")));
            }
        }
        if (countedByChunks > 0) {
            warnings.add(
                    "The server gave no token count for %d of %d answers, so their chunks were counted. A chunk can hold several tokens."
                            .formatted(countedByChunks, completed));
        }
        if (contradicted > 0) {
            warnings.add(
                    "The server's usage disagrees with its stream in %d of %d answers, such as %s. The figures use the usage."
                            .formatted(contradicted, completed, contradiction));
        }
        if (shortAnswers > 0) {
            warnings.add("%d of %d answers ended early, %s short in all. The figures count the tokens that came."
                    .formatted(shortAnswers, completed, Format.counted(missingTokens, "token")));
        }
        if (longAnswers > 0) {
            warnings.add("%d of %d answers are longer than was asked for.".formatted(longAnswers, completed));
        }
        cacheHits(all.tokens(), server).ifPresent(warnings::add);
        Double served = server == null ? null : server.outputTokens();
        long received = all.tokens().output();
        if (served != null
                && all.requests().failed() == 0
                && served > received * (1 + FOREIGN_TOKENS_TOLERANCE) + completed) {
            warnings.add("The server generated %d tokens while this run received %d, so it may have had other clients."
                    .formatted(Math.round(served), received));
        }
        return warnings;
    }

    private Optional<String> cacheHits(Figures.Tokens tokens, @Nullable ServerView server) {
        Double byCounters = server == null ? null : server.cachedTokens();
        long cached =
                Math.max(requireNonNullElse(tokens.cached(), 0L), byCounters == null ? 0 : Math.round(byCounters));
        Prompts prompts = workload.prompts();
        if (cached == 0 || prompts.usesPrefixCache()) {
            return Optional.empty();
        }
        return Optional.of(
                "%d of %s prompt tokens were cached, so the server did less prefill than the prompts' lengths suggest."
                        .formatted(cached, tokens.input() == null ? "the" : tokens.input()));
    }
}
