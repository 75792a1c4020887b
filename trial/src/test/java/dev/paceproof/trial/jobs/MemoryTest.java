package dev.paceproof.trial.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.verdict.Verdict;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weighs what a judgement keeps alive. {@code benchmarks/memory} measures the real commands. */
class MemoryTest {
    @Test
    void tenTimesTheTokensTakeLittleMoreMemory(@TempDir Path home) throws Exception {
        Judgement small = judged(200, home.resolve("small"));
        Judgement large = judged(2000, home.resolve("large"));

        long largeBytes = bytes(large, Collections.newSetFromMap(new IdentityHashMap<>()));
        assertThat(largeBytes).isLessThan(3 * bytes(small, Collections.newSetFromMap(new IdentityHashMap<>())) / 2);
        assertThat(large.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(large.sample().answers()).isNotEmpty().noneMatch(AnswerPair::identical);
        // The scales can see the tokens: one side's, held whole, outweigh all that the judgement keeps.
        List<Object> held = large.pairs().stream()
                .flatMap(pair -> pair.baseline().requests(Phase.LOAD).stream())
                .<Object>map(request -> List.of(request.prompt(), request.text(), request.chunks()))
                .toList();
        assertThat(bytes(held, Collections.newSetFromMap(new IdentityHashMap<>())))
                .isGreaterThan(2 * largeBytes);
    }

    private static Judgement judged(int tokens, Path home) throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.planted.spec.minScoredAnswers = 60;
        trial.planted
                .sides()
                .forEach(side -> side.timedAnswers(answer -> {
                    answer.prompt += " long".repeat(4 * tokens);
                    answer.say(new Random(answer.number)
                            .ints(tokens, 100, 1000)
                            .mapToObj(word -> " w" + word)
                            .toArray(String[]::new));
                }));
        trial.challenger().timedAnswers(answer -> answer.partAfter(10));
        return Judgement.of(trial.run(), RuleSets.JUDGE_1);
    }

    /** Roughly, and through the JDK's containers by their public methods. */
    private static long bytes(Object value, Set<Object> seen) throws IllegalAccessException {
        if (value == null || value instanceof Enum<?> || !seen.add(value)) {
            return 0;
        }
        List<Object> parts = new ArrayList<>();
        long own = 16;
        switch (value) {
            case String text -> own += 24 + text.length();
            case BitSet bits -> own += bits.size() / 8;
            case Collection<?> all -> parts.addAll(all);
            case Map<?, ?> map -> {
                parts.addAll(map.keySet());
                parts.addAll(map.values());
            }
            case Object[] all -> parts.addAll(Arrays.asList(all));
            case int[] all -> own += 4L * all.length;
            default -> {
                if (value.getClass().isArray()) {
                    own += 8L * Array.getLength(value);
                } else if (value.getClass().getName().startsWith("dev.paceproof.")) {
                    for (Field field : value.getClass().getDeclaredFields()) {
                        field.setAccessible(true);
                        // The last few values that were read are kept, however many requests there are.
                        if (!Modifier.isStatic(field.getModifiers())
                                && !field.getName().equals("recent")) {
                            parts.add(field.getType().isPrimitive() ? null : field.get(value));
                        }
                    }
                }
            }
        }
        for (Object part : parts) {
            own += 4 + bytes(part, seen);
        }
        return own;
    }
}
