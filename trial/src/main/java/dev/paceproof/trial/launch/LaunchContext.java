package dev.paceproof.trial.launch;

import dev.paceproof.checks.fidelity.KnownTokens;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.rules.RuleSet;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * What every launch of one run shares.
 *
 * @param spec with its secrets, unlike the one in the evidence
 */
public record LaunchContext(
        TrialSpec spec,
        RuleSet rules,
        TrialFiles files,
        Home home,
        InstantSource clock,
        BlockPrompts prompts,
        LoadSize loadSize,
        SharedTerms terms,
        Secrets secrets,
        KnownTokens baselineTokens) {

    /** With a reference, its prompts are asked again. */
    public static LaunchContext of(
            TrialSpec spec,
            RuleSet rules,
            TrialFiles files,
            Home home,
            InstantSource clock,
            @Nullable Reference reference) {

        return new LaunchContext(
                spec,
                rules,
                files,
                home,
                clock,
                new BlockPrompts(spec, rules, files.folder(), reference),
                new LoadSize(spec, rules),
                new SharedTerms(spec, reference),
                Secrets.of(spec),
                new KnownTokens());
    }
}
