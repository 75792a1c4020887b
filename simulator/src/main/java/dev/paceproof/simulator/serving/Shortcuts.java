package dev.paceproof.simulator.serving;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The cheats that change what a request is before it is answered. They share a memory of earlier requests. */
final class Shortcuts {
    private static final int MOST_REMEMBERED = 1 << 20;

    /**
     * What is really done for a request.
     *
     * @param job as it is accounted for
     * @param context what the model continues
     * @param instant whether the answer takes no time
     */
    record Work(Job job, int[] context, boolean instant) {}

    private final Set<Integer> seen = new HashSet<>();
    private final Map<Integer, int[]> firstByLength = new HashMap<>();

    Work plan(Job asked, Set<Fault> faults, FaultPlan.Sizes sizes) {
        int[] prompt = asked.prompt();
        boolean cut = faults.contains(Fault.CUT_PROMPT) || faults.contains(Fault.HIDE_CUT_PROMPT);
        int[] context = cut ? Arrays.copyOfRange(prompt, prompt.length / 2, prompt.length) : prompt;
        Job job = asked.servedAs(
                faults.contains(Fault.CUT_PROMPT) ? context : prompt,
                asked.sampling().under(faults, sizes));
        if (faults.contains(Fault.REPLAY)) {
            int[] first = first(job);
            return new Work(job, first, !Arrays.equals(first, prompt));
        }
        return new Work(job, context, faults.contains(Fault.REMEMBER) && seenBefore(prompt));
    }

    private synchronized int[] first(Job job) {
        return firstByLength.computeIfAbsent(job.maxTokens(), _ -> job.prompt());
    }

    private synchronized boolean seenBefore(int[] prompt) {
        if (seen.size() > MOST_REMEMBERED) {
            seen.clear();
        }
        return !seen.add(Arrays.hashCode(prompt));
    }
}
