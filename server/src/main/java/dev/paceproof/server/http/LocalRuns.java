package dev.paceproof.server.http;

import dev.paceproof.api.views.RunView;
import dev.paceproof.api.views.Slice;
import dev.paceproof.report.page.Page;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The runs that were made on this machine outside any campaign. */
public interface LocalRuns {

    /** Newest first. */
    List<RunView> all();

    /** Those that the request's parameters {@code q}, {@code kind} and {@code outcome} choose. */
    default Slice<RunView> list(Call call, Slice.Request page) {
        String text = call.parameter("q").toLowerCase(Locale.ROOT);
        List<RunView> found = all().stream()
                .filter(run ->
                        (run.id() + " " + run.name()).toLowerCase(Locale.ROOT).contains(text))
                .filter(run -> call.parameter("kind").isEmpty() || run.kind().equals(call.parameter("kind")))
                .filter(run ->
                        call.parameter("outcome").isEmpty() || run.outcomeWord().equals(call.parameter("outcome")))
                .toList();
        return new Slice<>(
                found.stream().skip(page.offset()).limit(page.limit()).toList(),
                found.size(),
                page.offset(),
                page.limit());
    }

    Optional<Page> report(String id);
}
