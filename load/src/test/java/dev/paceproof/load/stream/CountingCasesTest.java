package dev.paceproof.load.stream;

import static dev.paceproof.judge.metrics.Latencies.tpotMs;
import static dev.paceproof.judge.metrics.Latencies.ttftMs;
import static dev.paceproof.load.stream.Events.DONE;
import static dev.paceproof.load.stream.Events.choice;
import static dev.paceproof.load.stream.Events.content;
import static dev.paceproof.load.stream.Events.ending;
import static dev.paceproof.load.stream.Events.finish;
import static dev.paceproof.load.stream.Events.usageField;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.RequestRecord.CountSource;
import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.evidence.requests.TokenChoice.Alternative;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CountingCasesTest {
    private static String counted(String text, int soFar) {
        return choice("'delta':{'content':'" + text + "'}", usageField(soFar));
    }

    private static int[] shares(int tokens, String... texts) {
        return new Playback()
                .then(Arrays.stream(texts).map(Events::content).collect(joining()) + ending(tokens))
                .end()
                .chunks()
                .tokens();
    }

    @Test
    void usageOnAnEmptyFinishingChunkIsSharedAmongTheOthers() {
        RequestRecord request = new Playback()
                .at(100, content("one two three"))
                .at(160, content(" a b cd ef"))
                .at(220, content(" seven eight nine"))
                .at(280, content(" ten eleven twelve"))
                .at(500, choice("'delta':{'content':''},'finish_reason':'length'", usageField(12)) + DONE)
                .end();
        assertThat(request.chunks().tokens()).containsExactly(3, 3, 3, 3);
        assertThat(tpotMs(request)).isEqualTo(20);
    }

    @Test
    void usageOnTheLastTextAloneIsNotRunningUsage() {
        RequestRecord request = new Playback()
                .paced(100, 3, content("abc"))
                .at(160, counted("abc", 12))
                .then(finish("stop"))
                .end();
        assertThat(request.chunks().tokens()).containsExactly(3, 3, 3, 3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void usageThatIsTheSameOnEveryChunkIsNotRunningUsage(int claimed) {
        RequestRecord request = new Playback()
                .paced(100, 20, counted("a", claimed))
                .then(ending(20))
                .end();
        assertThat(request.chunks().tokens()).hasSize(20).containsOnly(1);
    }

    @Test
    void withNoUsageChunksAreCountedAndNeverTheLengthAskedFor() {
        RequestRecord request = new Playback()
                .paced(100, 7, content("a"))
                .then(finish("stop") + DONE)
                .end();
        assertThat(request.error()).isNull();
        assertThat(request.outputTokens()).isEqualTo(7);
        assertThat(request.countSource()).isEqualTo(CountSource.CHUNKS);
        assertThat(request.inputTokens()).isNull();
        assertThat(request.cachedTokens()).isNull();
    }

    @Test
    void runningUsageSaysHowTokensFall() {
        RequestRecord even = new Playback()
                .at(100, counted("a", 10))
                .at(300, counted("long text", 20))
                .then(ending(20))
                .end();
        assertThat(even.outputTokens()).isEqualTo(20);
        assertThat(tpotMs(even)).isEqualTo(20);
        RequestRecord uneven = new Playback()
                .at(100, counted("abc", 1))
                .at(480, counted("abc", 20))
                .then(ending(20))
                .end();
        assertThat(uneven.chunks().tokens()).containsExactly(1, 19);
    }

    @Test
    void aTokenWithNoTextCountsButIsNotTheFirstToken() {
        RequestRecord request = new Playback()
                .at(80, counted("", 1))
                .at(100, counted("語", 2))
                .at(120, choice("'delta':{},'finish_reason':'stop'", usageField(3)))
                .end();
        assertThat(request.chunks().tokens()).containsExactly(1, 1, 1);
        assertThat(ttftMs(request)).isEqualTo(100);
        assertThat(tpotMs(request)).isEqualTo(20);
    }

    @Test
    void idsCountOnlyWhenEveryChunkHasThem() {
        String twoIds = choice("'delta':{'content':'ab'},'token_ids':[5,6]", "");
        RequestRecord all =
                new Playback().paced(100, 3, twoIds).then(finish("stop")).end();
        assertThat(all.countSource()).isEqualTo(CountSource.TOKEN_IDS);
        assertThat(all.tokenIds()).containsExactly(5, 6, 5, 6, 5, 6);
        assertThat(all.chunks().tokens()).containsExactly(2, 2, 2);
        assertThat(new Playback()
                        .then(twoIds + content("c") + finish("stop"))
                        .end()
                        .countSource())
                .isEqualTo(CountSource.CHUNKS);
    }

    @Test
    void anAnswerCanHaveTokensAndNoChunk() {
        RequestRecord request = new Playback().at(90, ending(2)).end();
        assertThat(request.error()).isNull();
        assertThat(request.chunks().tokens()).containsExactly(2);
        assertThat(ttftMs(request)).isNull();
        assertThat(new Playback().then(ending(0)).end().chunks().count()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {-5, 0, 1000, Integer.MAX_VALUE, Long.MAX_VALUE})
    void anImpossibleCountIsSetAside(long claimed) {
        RequestRecord request =
                new Playback().paced(100, 3, content("a")).then(ending(claimed)).end();
        assertThat(request.outputTokens()).isEqualTo(3);
        assertThat(request.countSource()).isEqualTo(CountSource.CHUNKS);
    }

    @Test
    void tokensThatTheWireDoesNotPlaceFollowTheText() {
        assertThat(shares(4, "long first", "b", "c")).containsExactly(2, 1, 1);
        assertThat(shares(4, "aa", "bb", "cc")).containsExactly(1, 1, 2);
        assertThat(shares(20, "abcd", "abcd".repeat(19))).containsExactly(1, 19);
        assertThat(shares(4, " the", "語", " and")).containsExactly(1, 2, 1);
        assertThat(shares(2, "a", "b", "c", "d")).containsExactly(1, 0, 0, 1);
    }

    @Property(tries = 300, seed = "1")
    void sharesAddUpAndKeepTheFirstChunk(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(min = 1, max = 40) Integer> lengths,
            @ForAll @IntRange(min = 1, max = 24) int tokens) {
        int[] shares = shares(tokens, lengths.stream().map("x"::repeat).toArray(String[]::new));
        assertThat(Arrays.stream(shares).sum()).isEqualTo(tokens);
        assertThat(Arrays.stream(shares).min().orElseThrow()).isGreaterThanOrEqualTo(tokens >= lengths.size() ? 1 : 0);
        assertThat(shares[0]).isPositive();
    }

    @Test
    void aTokenOverwrittenByAnotherWithItsTextIsStillTheBest() {
        String event =
                choice("'text':'a','logprobs':{'tokens':['a'],'token_logprobs':[-1],'top_logprobs':[{'a':-3}]}", "");
        assertThat(new Playback()
                        .then(event + ending(1))
                        .end()
                        .choices()
                        .getFirst()
                        .top())
                .containsExactly(new Alternative("a", -1), new Alternative("a", -3));
    }

    @Test
    void logProbabilitiesOfBothShapesAreSortedAndPlaceholdersSkipped() {
        RequestRecord request = new Playback()
                .then(choice(
                        "'delta':{'content':'a'},'logprobs':{'content':[{'token':'a','logprob':-2,"
                                + "'top_logprobs':[{'token':'a','logprob':-2},{'token':'b','logprob':-1}]}]}",
                        ""))
                .then(choice(
                        "'delta':{'content':'x'},'logprobs':{'content':[{'token':'x','logprob':0.0,'top_logprobs':[]}]}",
                        ""))
                .then(choice(
                        "'text':'a','logprobs':{'tokens':['a'],'token_logprobs':[-2],'top_logprobs':[{'a':-2,'b':-1}]}",
                        ""))
                .then(ending(3))
                .end();
        TokenChoice expected = new TokenChoice("a", -2, List.of(new Alternative("b", -1), new Alternative("a", -2)));
        assertThat(request.choices()).containsExactly(expected, expected);
    }
}
