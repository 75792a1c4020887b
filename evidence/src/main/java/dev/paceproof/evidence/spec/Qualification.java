package dev.paceproof.evidence.spec;

import java.util.List;
import java.util.SortedMap;
import tools.jackson.databind.JsonNode;

/**
 * What makes a trial a qualification. Its sides are the references, the one that output is held to first, then the
 * candidate, then the shipped build where that is named.
 *
 * @param sameArtifact whether a shipped artifact that is not the measured one fails
 * @param collect run after load in each paired launch; empty for none, as is {@code smoke}
 * @param directory where those two run
 */
public record Qualification(
        List<String> references,
        Startup startup,
        Chat chat,
        Grid throughput,
        SortedMap<Target, Double> targets,
        boolean sameArtifact,
        SortedMap<String, JsonNode> metadata,
        List<String> collect,
        List<String> smoke,
        String directory)
        implements JobPlan {
    public static final String SHIPPED = "shipped";

    /** This plan with another's metadata and commands, which are the parts that can hold a secret. */
    public Qualification withSecretsOf(Qualification other) {
        return new Qualification(
                references,
                startup,
                chat,
                throughput,
                targets,
                sameArtifact,
                other.metadata,
                other.collect,
                other.smoke,
                directory);
    }

    /** Each state is launched this often, besides the steady launches of the pairs. */
    public record Startup(int repeats, List<StartState> states) {}

    /** The counts are for each prompt in each launch. */
    public record Chat(List<String> prompts, int repeats, int warmups, int maxTokens) {}

    /** Every input length at every concurrency. */
    public record Grid(List<Integer> inputTokens, List<Integer> concurrency, int outputTokens, int requestsPerSlot) {
        public List<Cell> cells() {
            return concurrency.stream()
                    .flatMap(slots -> inputTokens.stream().map(tokens -> new Cell(tokens, slots)))
                    .toList();
        }
    }

    public record Cell(int inputTokens, int concurrency) {
        /** What its requests carry as their tier. */
        public String tier() {
            return inputTokens + "x" + concurrency;
        }
    }
}
