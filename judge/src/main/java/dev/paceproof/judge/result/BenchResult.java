package dev.paceproof.judge.result;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.bench.Figures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a bench found.
 *
 * @param engine null when the server could not be reached
 * @param figures for a sweep only the totals, since latencies pooled over different loads describe none of them
 * @param points the loads of a sweep or search in the order run; otherwise empty
 */
public record BenchResult(
        int format,
        String kind,
        @FreeText String runDir,
        String name,
        String url,
        long seed,
        @Nullable Capabilities engine,
        @JsonUnwrapped Figures figures,
        Sweep.@Nullable Axis axis,
        List<Point> points,
        @Nullable Search search)
        implements RunResult {

    @Override
    public int exitStatus() {
        return everyRequestCompleted() ? 0 : 1;
    }

    @Override
    public String brief() {
        Figures.Requests requests = figures.requests();
        if (requests.completed() == 0) {
            return "no request completed";
        }
        return (points.isEmpty()
                        ? Format.number(requireNonNullElse(figures.outputTokensPerS(), 0.0)) + " tokens/s"
                        : Format.counted(points.size(), "load"))
                + (requests.failed() > 0 ? ", " + Format.count(requests.failed()) + " failed" : "");
    }

    public record Point(double load, @JsonUnwrapped Figures figures) {}

    /**
     * What a search found.
     *
     * @param highestLoad the highest load that kept the ceilings; null when none did
     * @param lowestBrokenLoad null when none broke them, so that the server's limit was not found
     */
    public record Search(
            @Nullable Double highestLoad, @Nullable Double lowestBrokenLoad) {}

    public boolean everyRequestCompleted() {
        return figures.requests().completed() > 0 && figures.requests().failed() == 0;
    }
}
