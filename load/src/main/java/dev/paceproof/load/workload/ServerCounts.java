package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Asks a server what synthetic text costs, in the cheapest way that it offers. */
final class ServerCounts {
    /** Enough to find every long word. */
    private static final int TOKENIZER_QUESTIONS = 400;
    /** Each of these is a real request, which the server has to prefill. */
    private static final int USAGE_QUESTIONS = 10;

    private static final int MOST_WORDS = 256;

    private ServerCounts() {}

    /** Empty when the server has no tokenizer route and reports no usable prompt count. */
    static Optional<TokenCosts> measure(Workload workload, Server server, Capabilities capabilities)
            throws InterruptedException {
        int mostWords =
                Math.clamp(requireNonNullElse(capabilities.contextTokens(), Integer.MAX_VALUE) / 4, 8, MOST_WORDS);
        Optional<TokenCosts> costs = Optional.empty();
        Tokenizer tokenizer = Dialects.tokenizer(server, capabilities).orElse(null);
        if (tokenizer != null) {
            Calibration.Counter counter = text -> tokenizer.promptIds(Prompt.of(text), workload.request()).length;
            costs = attempt(counter, TOKENIZER_QUESTIONS, mostWords);
        }
        return costs.isPresent()
                ? costs
                : attempt(text -> usage(text, workload, server, capabilities), USAGE_QUESTIONS, mostWords);
    }

    /** What each question adds to a story. Where the server does not say, its length is guessed. */
    static List<Riders.Question> measure(
            List<String> questions, Workload workload, Server server, Capabilities capabilities)
            throws InterruptedException {
        Tokenizer tokenizer = Dialects.tokenizer(server, capabilities).orElse(null);
        Calibration.Counter counter = text -> tokenizer != null
                ? tokenizer.promptIds(Prompt.of(text), workload.request()).length
                : usage(text, workload, server, capabilities);
        String story = "The garden.";
        List<Riders.Question> measured = new ArrayList<>();
        for (String question : questions) {
            int tokens;
            try {
                tokens = counter.count(story + " " + question) - counter.count(story);
            } catch (IOException _) {
                tokens = 0;
            }
            measured.add(new Riders.Question(question, tokens > 0 ? tokens : question.split("\\s+", -1).length));
        }
        return measured;
    }

    private static Optional<TokenCosts> attempt(Calibration.Counter counter, int questions, int mostWords)
            throws InterruptedException {
        try {
            return Optional.of(Calibration.measure(counter, questions, mostWords));
        } catch (IOException _) {
            // A server that fails here fails the timed requests too, which is where that is reported.
            return Optional.empty();
        }
    }

    private static int usage(String text, Workload workload, Server server, Capabilities capabilities)
            throws IOException, InterruptedException {
        AtomicReference<@Nullable Integer> count = new AtomicReference<>();
        LoadRunner.run(
                server,
                capabilities,
                workload.request(),
                new ListPlan(List.of(new PlannedRequest(0, "sizing", Prompt.of(text), 1, null, null)), 1),
                new RunOptions(Duration.ofMillis(workload.timeoutMs()), true, false, 0, false),
                request -> count.set(request.inputTokens()));
        Integer tokens = count.get();
        if (tokens == null) {
            throw new IOException("The server reported no prompt count");
        }
        return tokens;
    }
}
