package dev.paceproof.report.page;

/**
 * What the first screen of a run's report says beside its verdict.
 *
 * @param speed empty where the verdict says all that counts of it
 * @param covers what "correct" covers
 */
public record Overview(String compared, String speed, String covers, String next) {}
