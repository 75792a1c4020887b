package dev.paceproof.load.workload;

import dev.paceproof.evidence.requests.Prompt.Message;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Prompts.Tier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** An endless supply of stories in the workload's tiers. */
final class SyntheticConversations implements Conversations {
    /** Enough to keep a prompt that ends in a question fresh. */
    private static final int SHORTEST_STORY_TOKENS = 4;

    private final Prompts prompts;
    private final Style style;
    private final TierMix mix;
    private final long prefixSeed;
    private final SplittableRandom random;
    private final Map<Long, Riders.Question> questions;
    private long made;

    /** @param count how many will be asked for, where that is known */
    SyntheticConversations(Prompts prompts, Style style, @Nullable Integer count, long seed, Riders riders) {
        questions = riders.places(count, Seeds.derive(seed, "riders"));
        this.prompts = prompts;
        this.style = style;
        mix = new TierMix(prompts.tiers().stream().map(Tier::weight).toList(), count, Seeds.derive(seed, "tiers"));
        prefixSeed = Seeds.derive(seed, "prefixes");
        random = new SplittableRandom(Seeds.derive(seed, "stories"));
    }

    @Override
    public Conversation next() {
        Tier tier = prompts.tiers().get(mix.next());
        int textTokens = style.textTokens(spread(tier.inputTokens()));
        int prefixTokens = Math.min(prompts.sharedPrefixTokens(), textTokens - 1);
        Riders.Question question = questions.get(made);
        long group = made++ % Math.max(1, prompts.prefixGroups());
        String prefix = prefixTokens == 0 ? "" : style.passage(Seeds.derive(prefixSeed, "group", group), prefixTokens);
        List<Conversation.Turn> turns = new ArrayList<>(prompts.turns());
        for (int turn = 1; turn <= prompts.turns(); turn++) {
            int storyTokens = textTokens - prefixTokens;
            String story = question != null && storyTokens >= question.tokens() + SHORTEST_STORY_TOKENS
                    ? style.passage(random.nextLong(), storyTokens - question.tokens()) + " " + question.text()
                    : style.ending(random.nextLong(), storyTokens);
            Message message = Style.userMessage(turn == 1 && prefixTokens > 0 ? prefix + story : story);
            int maxTokens = spread(prompts.outputTokens());
            long answerSeed = random.nextLong();
            String answer = style.scripted() && turn < prompts.turns()
                    ? style.passage(answerSeed, maxTokens).substring(1)
                    : null;
            turns.add(new Conversation.Turn(message, maxTokens, answer));
        }
        return new Conversation(tier.name(), turns, null, 0);
    }

    private int spread(int tokens) {
        int reach = (int) (tokens * prompts.lengthSpread());
        return reach == 0 ? tokens : Math.max(1, tokens + random.nextInt(-reach, reach + 1));
    }
}
