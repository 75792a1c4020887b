package dev.paceproof.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.api.signing.RewardWeights;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Ss58;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewardsTest {
    @TempDir
    Path folder;

    @Test
    void theLeadersShareDecaysAndABanTakesItAndItsRank() throws Exception {
        try (TestServer server = new TestServer(folder)) {
            CampaignView campaign = server.open(CampaignRules.Reveal.NEVER);
            SigningKey key = SigningKey.generate();
            String id = server.submit(campaign, key);
            server.score(id, 0.3);
            assertThat(server.anyone.weights(campaign.id()).unassigned()).isEqualTo(1);
            server.installation
                    .storage()
                    .database()
                    .change(tables -> tables.campaigns().setLeader(campaign.id(), id, null, "It won."));
            assertThat(server.anyone.weights(campaign.id()).weights()).containsExactly(Map.entry(key.publicKey(), 0.8));
            server.now = server.now.plusSeconds(3600);
            RewardWeights later = server.anyone.weights(campaign.id());
            assertThat(later.weightsByAddress().get(Ss58.address(key.publicKey())))
                    .isCloseTo(0.5, within(1e-12));
            assertThat(later.verifies() && later.recomputes()).isTrue();

            server.operator.setListed(campaign.id(), KeyList.BANNED, Ss58.address(key.publicKey()), true);
            assertThat(server.anyone.weights(campaign.id()).weights()).isEmpty();
            assertThat(server.anyone.leaderboard(campaign.id(), TestServer.ALL).items())
                    .isEmpty();
            assertThat(server.get("/campaigns/" + campaign.id()).body())
                    .contains("key was banned", "How to enter")
                    .doesNotContain("nobody has beaten");
            server.operator.closeCampaign(campaign.id());
            assertThat(server.get("/campaigns/" + campaign.id()).body())
                    .doesNotContain("How to enter", "paceproof submit");
        }
    }

    @Property(seed = "1", tries = 200)
    void aShareNeverRisesNorLeavesItsBounds(
            @ForAll @LongRange(min = 0, max = 1L << 40) long ledMs,
            @ForAll @LongRange(min = 1, max = 1L << 32) long halfLifeMs) {
        CampaignRules.Rewards rule = new CampaignRules.Rewards(0.75, halfLifeMs, 0.25);
        assertThat(rule.after(ledMs + 1000)).isBetween(0.25, rule.after(ledMs)).isLessThanOrEqualTo(0.75);
    }
}
