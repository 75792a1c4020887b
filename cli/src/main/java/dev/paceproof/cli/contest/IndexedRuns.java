package dev.paceproof.cli.contest;

import dev.paceproof.api.views.RunView;
import dev.paceproof.api.views.Slice;
import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.run.RunIndex;
import dev.paceproof.report.page.Page;
import dev.paceproof.server.http.LocalRuns;
import java.util.List;
import java.util.Optional;

/** The runs in the state folder's index, for the dashboard. */
record IndexedRuns(RunIndex index) implements LocalRuns {
    @Override
    public Slice<RunView> list(Slice.Request page) {
        List<RunFolder> all = index.all();
        return new Slice<>(
                all.stream()
                        .skip(page.offset())
                        .limit(page.limit())
                        .flatMap(folder -> describe(folder).stream())
                        .toList(),
                all.size(),
                page.offset(),
                page.limit());
    }

    private Optional<RunView> describe(RunFolder folder) {
        try {
            RunHeader header = folder.header();
            return Optional.of(new RunView(
                    header.id(),
                    header.kind(),
                    header.name(),
                    header.createdAt(),
                    folder.has(RunFolder.RESULT) ? RunKind.recorded(folder).brief() : "unfinished"));
        } catch (DamagedEvidenceException | InputException e) {
            return Optional.empty();
        }
    }

    /** No report is made from evidence that was changed. */
    @Override
    public Optional<Page> report(String id) {
        return index.byId(id)
                .filter(folder -> folder.seals().problems().isEmpty())
                .map(folder -> RunKind.judge(folder).page().get());
    }
}
