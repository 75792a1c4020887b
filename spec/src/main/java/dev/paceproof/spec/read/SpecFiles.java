package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.input.Settings;
import java.util.stream.Stream;

/** Tells from its keys which job can read a file. An ablation with factors reads as a tuning, which has no limit on them. */
public final class SpecFiles {
    private SpecFiles() {}

    public static Job jobOf(Settings settings) {
        if (settings.has(SearchKeys.VERSIONS)) {
            return Job.BISECT;
        }
        if (Stream.of(AblationKeys.FACTORS, SearchKeys.MAX_LAUNCHES, SearchKeys.SPACE)
                .anyMatch(settings::has)) {
            return Job.TUNE;
        }
        if (settings.has(AblationKeys.VARIANTS)) {
            return Job.ABLATE;
        }
        if (settings.has(QualificationKeys.REFERENCES)) {
            return Job.QUALIFY;
        }
        return CampaignKeys.TOP.keys().stream().anyMatch(key -> key != JobKeys.BASELINE.key() && settings.has(key))
                ? Job.ROUND
                : Job.COMPARE;
    }
}
