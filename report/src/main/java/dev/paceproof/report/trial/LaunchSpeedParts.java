package dev.paceproof.report.trial;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The speeds into which launches fell, and how often each side was in each. */
public final class LaunchSpeedParts {
    private final List<List<String>> rows = new ArrayList<>();
    private final Policy.PrimaryMetric metric;

    public LaunchSpeedParts(Policy.PrimaryMetric metric) {
        this.metric = metric;
    }

    /** Two sides under these names. Nothing is added when their launches kept to one speed. */
    public LaunchSpeedParts add(String baseline, String candidate, @Nullable LaunchSpeeds speeds) {
        if (speeds != null) {
            add(baseline, speeds.baseline(), speeds.pattern());
            add(candidate, speeds.candidate(), speeds.pattern());
        }
        return this;
    }

    /** One of several variants. The baseline is shown beside each, since they may have had different pairs. */
    public LaunchSpeedParts addVariant(String label, @Nullable LaunchSpeeds speeds) {
        return add(Side.BASELINE + ", paired with " + label, label, speeds);
    }

    private void add(String side, List<LaunchSpeeds.Speed> speeds, LaunchSpeeds.Pattern pattern) {
        int launches = speeds.stream().mapToInt(LaunchSpeeds.Speed::launches).sum();
        List<String> names = speeds.size() == 1
                ? List.of("steady")
                : pattern == LaunchSpeeds.Pattern.TWO_SPEEDS ? List.of("fast", "slow") : List.of("usual", "stalled");
        for (int i = 0; i < speeds.size(); i++) {
            rows.add(List.of(
                    side + ": " + names.get(i),
                    Format.number(speeds.get(i).time()),
                    speeds.get(i).launches() + " of " + launches));
        }
    }

    public List<Part> parts() {
        return rows.isEmpty()
                ? List.of()
                : List.of(
                        new Part.Heading("Speeds of the launches"),
                        new Part.Table(
                                List.of("side and speed", TrialParts.primaryLabel(metric), "launches"),
                                List.copyOf(rows),
                                true));
    }
}
