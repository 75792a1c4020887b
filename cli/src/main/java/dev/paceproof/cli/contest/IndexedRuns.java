package dev.paceproof.cli.contest;

import static java.util.Objects.requireNonNull;

import dev.paceproof.api.views.RunView;
import dev.paceproof.cli.options.RunKind;
import dev.paceproof.cli.runs.RunSummaries;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.server.http.LocalRuns;
import dev.paceproof.trial.runs.RunIndex;
import java.util.List;
import java.util.Optional;

/** The runs in the state folder's index, for the dashboard. */
record IndexedRuns(RunIndex index) implements LocalRuns {
    @Override
    public List<RunView> all() {
        return RunSummaries.of(index).stream()
                .filter(run -> run.id() != null)
                .map(run -> new RunView(
                        requireNonNull(run.id()),
                        requireNonNull(run.kind()),
                        requireNonNull(run.name()),
                        requireNonNull(run.createdAt()),
                        run.outcome()))
                .toList();
    }

    /** No report is made from evidence that was changed. */
    @Override
    public Optional<Page> report(String id) {
        return index.byId(id).map(folder -> {
            try {
                List<String> problems = folder.seals().problems();
                return problems.isEmpty() ? RunKind.page(folder, index, RunKind.judge(folder)) : damaged(id, problems);
            } catch (DamagedEvidenceException | InputException e) {
                return damaged(id, List.of(String.valueOf(e.getMessage())));
            }
        });
    }

    private static Page damaged(String id, List<String> problems) {
        return new Page(
                "Run " + id,
                "damaged",
                Page.Tone.BAD,
                "This run's evidence is not as it was sealed, so no result is shown. Put its files back, or run it again.",
                List.of(new Part.Notes("problem", Page.Tone.BAD, problems)),
                List.of());
    }
}
