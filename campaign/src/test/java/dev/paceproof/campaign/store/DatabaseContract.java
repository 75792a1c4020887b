package dev.paceproof.campaign.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Lead;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.Stage;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.CampaignReader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every database must do. The tests share one, and each has its own campaign. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DatabaseContract {
    static final Instant NOW = Instant.parse("2026-01-01T00:00:00.123Z");
    private static final Slice.Request ALL = new Slice.Request(0, 200);

    private final SigningKey key = SigningKey.generate();
    Database database;
    Campaign campaign;

    /** The same database each time. */
    abstract Database open();

    @BeforeEach
    void addACampaign() {
        database = open();
        String id = Database.newId();
        CampaignRules rules = CampaignReader.rules(Settings.ofText("paths: {deny: ['ü/**']}", "file", Path.of("/")));
        campaign = database.write(tables -> {
            tables.campaigns()
                    .add(
                            id,
                            "Robert'); DROP TABLE :x ? 🦜",
                            "bundle",
                            new Campaign.Weights(List.of("/m")),
                            rules,
                            Json.MAPPER.readValue("{\"tiers\": {}}", Ceilings.class),
                            "commit");
            tables.campaigns().setOpening(id, true, null);
            tables.campaigns().open(id, "manifest");
            return tables.campaigns().get(id);
        });
    }

    @AfterEach
    void close() {
        database.close();
    }

    Submission add() {
        return database.write(tables -> tables.submissions()
                .add(campaign, Commitment.sign(key, campaign.id(), "manifest", "sha256:0", ""), null));
    }

    private Submission scored(@Nullable Double score) {
        Submission added = add();
        return database.write(tables -> tables.submissions()
                .append(
                        added,
                        Stage.SCORED,
                        new Details.Scored(
                                "r",
                                1,
                                new RoundResult.Standing(VariantVerdict.SCREENED, score, null, 0, null, null),
                                false,
                                null)));
    }

    private static <T> List<T> atOnce(int count, Callable<T> work) throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(count)) {
            return threads.invokeAll(Collections.nCopies(count, work)).stream()
                    .map(Future::resultNow)
                    .toList();
        }
    }

    @Test
    void whatIsStoredIsReadBackAfterReopening() {
        Submission added = add();
        database.close();
        database = open();
        assertThat(campaign.name()).endsWith(":x ? 🦜");
        assertThat(campaign.openedAt()).isEqualTo(NOW);
        assertThat(campaign.state()).isEqualTo(CampaignState.OPEN);
        assertThat(database.<Campaign>read(tables -> tables.campaigns().get(campaign.id())))
                .isEqualTo(campaign);
        assertThat(database.<Submission>read(tables -> tables.submissions().get(added.id())))
                .isEqualTo(added);
    }

    @Test
    void writersAtOnceGetOnePlaceEachInTheLog() throws Exception {
        assertThat(atOnce(16, () -> add().position()))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 16).boxed().toList());
    }

    @Test
    void ofManyWhoReadOneStageOnlyOneMovesIt() throws Exception {
        Submission read = add();
        assertThat(atOnce(8, () -> {
                    try {
                        database.change(
                                tables -> tables.submissions().append(read, Stage.PICKED_UP, new Details.PickedUp(0)));
                        return true;
                    } catch (Submissions.Stale _) {
                        return false;
                    }
                }))
                .containsOnlyOnce(true);
        assertThat(database.<List<Event>>read(tables -> tables.submissions().events(read.id())))
                .extracting(Event::stage)
                .containsExactly(Stage.COMMITTED, Stage.PICKED_UP);
    }

    @Test
    void aChangeThatFailsLeavesNothing() {
        assertThatThrownBy(() -> database.change(tables -> {
                    tables.campaigns().close(campaign.id());
                    throw Refusal.notFound("thing");
                }))
                .isInstanceOf(Refusal.class);
        assertThat(database.<Campaign>read(tables -> tables.campaigns().get(campaign.id())))
                .isEqualTo(campaign);
    }

    @Test
    void scoresRankBestFirstThenByPlaceAndPage() {
        Stream.of(0.1, null, 0.30000000000000004, -0.5, 0.3, 0.1).forEach(this::scored);
        Slice<Submission> page =
                database.read(tables -> tables.submissions().ranked(campaign.id(), new Slice.Request(1, 3)));
        assertThat(page.items()).extracting(Submission::position).containsExactly(5, 1, 6);
        assertThat(page.total()).isEqualTo(5);
    }

    @Test
    void aFaultedSubmissionWaitsAndACopyFindsItsOriginal() {
        Submission first = add();
        Submission second = add();
        database.change(tables -> {
            assertThat(tables.submissions().awaited(second).isPresent()).isTrue();
            tables.submissions().append(first, Stage.SURFACE_OK, new Details.SurfaceOk(List.of(), "print", false));
            tables.submissions().noteFault(first.id(), Duration.ofSeconds(1));
            assertThat(tables.submissions().ready(Stage.COMMITTED, Stage.BUILT))
                    .extracting(Submission::id)
                    .contains(second.id())
                    .doesNotContain(first.id());
            assertThat(tables.submissions().original(second, "print").map(Submission::id))
                    .hasValue(first.id());
            assertThat(tables.submissions().unsettled(campaign.id(), key.publicKey()))
                    .hasSize(2);
        });
    }

    @Test
    void aRoundEndsOnceAndLeadersKeepTheirHistory() {
        Submission entry = add();
        long seed = (1L << 53) - 1;
        RoundRow round = database.write(tables -> tables.rounds().add(campaign, seed, "salt", List.of(entry)));
        Consumer<Tables> end = tables -> {
            tables.campaigns().setLeader(campaign.id(), entry.id(), round.id(), "won");
            tables.rounds().end(round.id(), RoundState.SCORED, "done", new Rounds.Kept("a", "b", "c"), null);
        };
        database.change(end);
        assertThatThrownBy(() -> database.change(end)).isInstanceOf(Submissions.Stale.class);
        database.change(tables -> {
            tables.campaigns().setLeader(campaign.id(), null, null, "banned");
            assertThat(tables.campaigns().leaders(campaign.id(), ALL).items())
                    .extracting(Lead::submissionId)
                    .containsExactly(null, entry.id());
            assertThat(tables.rounds().get(round.id()).seed()).isEqualTo(seed);
            assertThat(tables.submissions().seatedIn(round.id())).containsExactly(entry);
            assertThat(tables.rounds().add(campaign, 0, "salt", List.of()).ordinal())
                    .isEqualTo(2);
        });
    }

    @Test
    void listingAKeyTwiceIsListingItOnce() {
        database.change(tables -> {
            Stream.of("b", "a", "b", "c")
                    .forEach(each -> tables.campaigns().setListed(campaign.id(), KeyList.BANNED, each, true));
            tables.campaigns().setListed(campaign.id(), KeyList.BANNED, "c", false);
            assertThat(tables.campaigns().listed(campaign.id(), KeyList.BANNED)).containsExactly("a", "b");
            assertThat(tables.campaigns().isListed(campaign.id(), KeyList.ALLOWED, "a"))
                    .isFalse();
        });
    }

    @Test
    void aZeroCharacterBreaksNothing() {
        database.change(tables -> tables.campaigns().setOpening(campaign.id(), false, "a\0b"));
        assertThat(database.<String>read(
                        tables -> tables.campaigns().get(campaign.id()).problem()))
                .isEqualTo("a\uFFFDb");
        assertThatThrownBy(() -> database.read(tables -> tables.submissions().get("\0")))
                .isInstanceOf(Refusal.class);
    }
}
