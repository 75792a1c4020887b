package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.report.page.Page;
import org.jspecify.annotations.Nullable;

/** A kind of run that stands on a trial. */
public sealed interface JobKind extends RunKind permits CompareKind, AblationKind, QualificationKind, RoundKind {
    static JobKind of(Job job) {
        return switch (job) {
            case COMPARE -> new CompareKind();
            case ABLATE -> new AblationKind();
            case ROUND -> new RoundKind();
            case QUALIFY -> new QualificationKind();
        };
    }

    Page page(TrialEvidence evidence, @Nullable String digest);

    @Override
    default Page page(RunFolder folder) {
        return page(new TrialFiles(folder).read(), folder.seals().digest());
    }
}
