package dev.paceproof.report.trial;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.DifferingPart;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.Difference;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parts that a comparison, an ablation and a qualification all show. */
public final class TrialParts {
    private static final int MOST_DIFFERENCES = 30;

    private TrialParts() {}

    public static Page.Tone tone(Verdict verdict) {
        return switch (verdict) {
            case FASTER, NOT_SLOWER, CORRECT -> Page.Tone.GOOD;
            case EQUIVALENT, SCREENED -> Page.Tone.NEUTRAL;
            case INCONCLUSIVE, INVALID -> Page.Tone.WARNING;
            case INCORRECT, OVER_BUDGET, SLOWER -> Page.Tone.BAD;
        };
    }

    public static String words(Enum<?> constant) {
        return Json.word(constant).replace('_', ' ');
    }

    /** An interval of scores as one of speeds. */
    public static String speeds(@Nullable List<Double> scores) {
        return scores == null
                ? ""
                : Format.times(1 / (1 - scores.getFirst())) + " to " + Format.times(1 / (1 - scores.getLast()));
    }

    /** Nothing for a run that cannot go on. */
    public static List<Part> resume(@Nullable String command) {
        return command == null ? List.of() : List.of(new Part.Command(Part.Command.RESUME, command));
    }

    public static List<Part> failures(List<SideFailure> failures) {
        List<Part> parts = new ArrayList<>();
        for (SideFailure failed : failures) {
            String who = Set.of(Side.BASELINE, Side.CANDIDATE).contains(failed.side())
                    ? "the " + failed.side()
                    : failed.side();
            String prompt = failed.failure().prompt();
            String log = failed.failure().logTail();
            if (prompt != null) {
                parts.add(new Part.Verbatim("The prompt that " + who + " failed on", prompt));
            }
            if (log != null) {
                parts.add(new Part.Verbatim(
                        "The end of " + who + "'s log, block " + failed.block()
                                + (failed.repeated() ? ", in a launch that was tried again" : ""),
                        log.isBlank() ? "(empty)" : log));
            }
        }
        return parts;
    }

    /** The two names head the columns. */
    public static Part differences(List<Difference> differences, String baseline, String candidate) {
        if (differences.isEmpty()) {
            return new Part.Paragraph("Nothing: the sides have the same arguments, environment and files.");
        }
        List<List<String>> rows = new ArrayList<>();
        differences.stream()
                .limit(MOST_DIFFERENCES)
                .forEach(difference -> rows.add(List.of(
                        difference.what(),
                        cell(difference.baseline(), difference.candidate()),
                        cell(difference.candidate(), difference.baseline()))));
        if (differences.size() > MOST_DIFFERENCES) {
            rows.add(List.of(differences.size() - MOST_DIFFERENCES + " more in result.json", "", ""));
        }
        return new Part.Table(List.of("", baseline, candidate), rows, false);
    }

    private static String cell(@Nullable String value, @Nullable String other) {
        return value == null ? Format.ABSENT : DifferingPart.of(value, requireNonNullElse(other, ""), 160);
    }

    /** The closing table of a trial. */
    public static List<Part> run(RunHeader header, TimeSpent time, @Nullable String digest) {
        return Stream.concat(TimeParts.table(time).stream(), hostAndRun(header, time, digest).stream())
                .toList();
    }

    private static List<Part> hostAndRun(RunHeader header, TimeSpent time, @Nullable String digest) {
        Host host = header.host();
        Double ownShare = time.ownShare();
        return run(
                header,
                List.of(
                        List.of(
                                "host",
                                host.cpu() + ", " + Format.counted(host.cores(), "core") + ", "
                                        + Format.bytes(host.memoryBytes()) + ", " + host.os()),
                        List.of("GPUs", host.gpus().isEmpty() ? "none" : String.join(", ", host.gpus())),
                        List.of(
                                "time",
                                "starting engines " + Format.duration(time.startupMs()) + ", requests "
                                        + Format.duration(time.requestsMs())
                                        + ", scoring " + Format.duration(time.scoringMs())
                                        + (ownShare == null
                                                ? ""
                                                : ", Paceproof's own share " + Format.percent(ownShare)))),
                digest);
    }

    /** The closing table, with a job's own rows in it. */
    public static List<Part> run(RunHeader header, List<List<String>> own, @Nullable String digest) {
        List<List<String>> rows = new ArrayList<>(own);
        rows.addFirst(List.of("run", header.id() + ", started " + header.createdAt()));
        rows.add(List.of("seed", Long.toString(header.seed())));
        rows.add(List.of("Paceproof", header.paceproofVersion() + ", judge version " + header.judgeVersion()));
        rows.add(List.of("evidence digest", requireNonNullElse(digest, Format.ABSENT)));
        return List.of(new Part.Heading("The run"), new Part.Table(List.of("what", "value"), rows, false));
    }

    public static String engine(@Nullable Capabilities engine) {
        return engine == null
                ? "not reached"
                : engine.dialect() + (engine.version() == null ? "" : " " + engine.version())
                        + (engine.simulated() ? "" : engine.traits().caveat()) + ", " + engine.model();
    }

    public static String primaryLabel(Policy.PrimaryMetric metric) {
        return switch (metric) {
            case DURATION_S -> "time for the workload, s";
            case E2E_FROM_SCHEDULE_MS -> "mean time from schedule, ms";
            case E2E_MS -> "mean end to end, ms";
            case WEIGHTED_TIERS -> "time of a request, by weighted tiers, ms";
            case MEDIAN_REQUEST -> "time of the median request, ms";
            case TTFT_MS -> "mean first token, ms";
            case GOODPUT -> "time per request at the highest goodput, ms";
            case TPOT_MS -> "mean per output token, ms";
            case JOULES_PER_TOKEN -> "energy, J per output token";
            case COST_PER_MILLION_TOKENS -> "cost per million output tokens";
        };
    }
}
