package dev.paceproof.evidence.identity;

import org.jspecify.annotations.Nullable;

/**
 * What else happened on the host during one launch's timed load. None of it is taken from the times measured.
 *
 * @param timedMs how long the host was watched
 * @param pausedMs how long Paceproof itself stood still, as under SIGSTOP or a suspend
 * @param others everything but the engine and Paceproof, stolen time included
 * @param unrelated the part of that which the engine cannot have caused: stolen time, and the processes of sessions that
 *     are older than Paceproof's own process
 * @param stolenCores what a hypervisor took; null where the cores are
 * @param includesServer whether the server behind a URL is among the others, since its processes could not be found
 */
public record HostLoad(
        long timedMs,
        long pausedMs,
        Work others,
        Work unrelated,
        @Nullable Double stolenCores,
        boolean includesServer) {
    /**
     * What could not be measured is null.
     *
     * @param cores the mean number kept busy
     * @param gpuUsers the most processes that computed on the engine's GPUs at one time
     */
    public record Work(@Nullable Double cores, @Nullable Integer gpuUsers) {}
}
