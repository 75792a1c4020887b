package dev.paceproof.load.workload;

import dev.paceproof.core.requests.Prompt.Message;
import dev.paceproof.core.spec.Prompts;
import dev.paceproof.core.spec.Prompts.Tier;
import dev.paceproof.core.stats.Seeds;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** An endless supply of stories in the workload's tiers. */
final class SyntheticConversations implements Conversations {
    private final Prompts prompts;
    private final Style style;
    private final TierMix mix;
    private final long prefixSeed;
    private final SplittableRandom random;
    private long made;

    /** @param count how many will be asked for, where that is known */
    SyntheticConversations(Prompts prompts, Style style, @Nullable Integer count, long seed) {
        this.prompts = prompts;
        this.style = style;
        mix = new TierMix(prompts.tiers(), count, Seeds.derive(seed, "tiers"));
        prefixSeed = Seeds.derive(seed, "prefixes");
        random = new SplittableRandom(Seeds.derive(seed, "stories"));
    }

    @Override
    public Conversation next() {
        Tier tier = mix.next();
        int textTokens = style.textTokens(spread(tier.inputTokens()));
        int prefixTokens = Math.min(prompts.sharedPrefixTokens(), textTokens - 1);
        long group = made++ % Math.max(1, prompts.prefixGroups());
        String prefix = prefixTokens == 0 ? "" : style.passage(Seeds.derive(prefixSeed, "group", group), prefixTokens);
        List<Conversation.Turn> turns = new ArrayList<>(prompts.turns());
        for (int turn = 1; turn <= prompts.turns(); turn++) {
            String story = style.ending(random.nextLong(), textTokens - prefixTokens);
            Message message = Style.userMessage(turn == 1 && prefixTokens > 0 ? prefix + story : story);
            int maxTokens = spread(prompts.outputTokens());
            long answerSeed = random.nextLong();
            String answer = style.scripted() && turn < prompts.turns()
                    ? style.passage(answerSeed, maxTokens).substring(1)
                    : null;
            turns.add(new Conversation.Turn(List.of(message), maxTokens, answer));
        }
        return new Conversation(tier.name(), turns, null);
    }

    private int spread(int tokens) {
        int reach = (int) (tokens * prompts.lengthSpread());
        return reach == 0 ? tokens : Math.max(1, tokens + random.nextInt(-reach, reach + 1));
    }
}
