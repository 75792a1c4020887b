package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import java.util.List;
import java.util.stream.Stream;

/** All the keys of each kind of file. */
public final class SpecKeys {
    private SpecKeys() {}

    static KeyGroup of(Job job) {
        List<Key<?>> own = switch (job) {
            case COMPARE -> List.of(JobKeys.BASELINE.key(), JobKeys.CANDIDATE.key());
            case ABLATE -> AblationKeys.TOP.keys();
            case QUALIFY -> QualificationKeys.TOP.keys();
            case ROUND -> CampaignKeys.TOP.keys();
            case TRY -> List.of(JobKeys.BASELINE.key(), JobKeys.CANDIDATE.key());
            case BISECT -> SearchKeys.BISECT.keys();
            case TUNE -> SearchKeys.TUNE.keys();
        };
        return KeyGroup.top()
                .include(List.of(JobKeys.NAME))
                .include(SourceKeys.TOP.keys())
                .include(List.of(JobKeys.ENGINE.key()))
                .include(own)
                .include(List.of(
                        WorkloadKeys.SECTION.key(),
                        PolicyKeys.SECTION.key(),
                        ChecksKeys.SECTION.key(),
                        JobKeys.SCHEMA));
    }

    /** The key at a dotted path such as {@code policy.min_gain}, for a caller that has only text. An unknown path throws. */
    public static Key<?> named(String path) {
        return Stream.concat(Stream.of(Job.values()).map(SpecKeys::of), Stream.of(BenchKeys.TOP))
                .<Key<?>>flatMap(file -> file.resolve(path).stream())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No spec has the key " + path + "."));
    }
}
