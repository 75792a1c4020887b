package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.input.Settings;

/** Tells from its keys which job a file is for. */
public final class SpecFiles {
    private SpecFiles() {}

    public static Job jobOf(Settings settings) {
        if (settings.has(AblationKeys.VARIANTS) || settings.has(AblationKeys.FACTORS)) {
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
