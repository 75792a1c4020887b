package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.spec.input.Flag;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import java.util.List;

/** The keys at the top of a comparison's file, which other jobs share, and the flags that reach one side. */
public final class JobKeys {
    private static final KeyGroup TOP = KeyGroup.top();

    public static final Key<String> NAME =
            TOP.add(Key.of("name", new Type.Text(), "The run's name in reports and in the list of runs.")
                    .computedDefault("the job's")
                    .flag("TEXT"));
    static final Key<String> SCHEMA =
            TOP.add(Key.of("$schema", new Type.Text(), "Where an editor finds the file's schema."));
    public static final KeyGroup ENGINE = TOP.section("engine", SideKeys.SIDE, "What every side shares.");
    public static final KeyGroup BASELINE = TOP.section(
            Side.BASELINE,
            SideKeys.SIDE,
            "The side that the others are compared with. An ablation's variants extend it.");
    public static final KeyGroup CANDIDATE = TOP.section(Side.CANDIDATE, SideKeys.SIDE, "The changed engine.");

    public static final Key<List<String>> BASELINE_COMMAND = BASELINE.at(SideKeys.COMMAND)
            .withFlag(Flag.of("--baseline", "X")
                    .withHelp("A URL, or a command line in which {port} stands for a free port."));
    public static final Key<List<String>> CANDIDATE_COMMAND = CANDIDATE
            .at(SideKeys.COMMAND)
            .withFlag(Flag.of("--candidate", "X").withHelp("The same, for the changed engine."));
    public static final Key<Long> START_TIMEOUT =
            ENGINE.at(SideKeys.START_TIMEOUT).withFlag(Flag.of("--start-timeout", "TIME"));
    public static final Key<String> CANDIDATE_PATCH = CANDIDATE
            .at(SideKeys.PATCH)
            .withFlag(
                    Flag.of("--patch", "FILE")
                            .withHelp(
                                    "Build the candidate from the file's source with this patch. With a campaign's file, it rehearses a round."));
    public static final Key<String> BASELINE_REF = BASELINE.at(SideKeys.REF)
            .withFlag(Flag.of("--baseline-ref", "REF")
                    .withHelp("Build the baseline from this commit of the file's source."));
    public static final Key<String> CANDIDATE_REF = CANDIDATE
            .at(SideKeys.REF)
            .withFlag(Flag.of("--candidate-ref", "REF").withHelp("The same, for the candidate."));

    /** The flags that say what runs as each side. */
    public static final List<Key<?>> SIDE_FLAGS = List.of(BASELINE_COMMAND, CANDIDATE_COMMAND, START_TIMEOUT);

    /** The flags that say what each side is built from. */
    public static final List<Key<?>> SOURCE_FLAGS = List.of(CANDIDATE_PATCH, BASELINE_REF, CANDIDATE_REF);

    private JobKeys() {}
}
