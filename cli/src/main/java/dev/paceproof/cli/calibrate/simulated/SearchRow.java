package dev.paceproof.cli.calibrate.simulated;

import org.jspecify.annotations.Nullable;

/**
 * One scenario of try, bisect or tune.
 *
 * @param counted what the share and the launches are
 * @param met null where there is no target
 */
public record SearchRow(
        String job,
        String scenario,
        String counted,
        double share,
        double launches,
        String target,
        @Nullable Boolean met) {}
