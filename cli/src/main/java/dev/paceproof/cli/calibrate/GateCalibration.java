package dev.paceproof.cli.calibrate;

import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.JobReader;
import dev.paceproof.spec.read.PolicyKeys;
import dev.paceproof.spec.read.SideKeys;
import dev.paceproof.spec.read.WorkloadKeys;
import dev.paceproof.trial.jobs.Trials;
import dev.paceproof.trial.loop.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs whole comparisons, under the default policy and checks, against simulators in this process. */
final class GateCalibration implements Progress {
    private static final double MOST_WRONG = 0.01;

    /** A trial whose client was saturated says nothing of the gates, and is run again. */
    private static final int MOST_REPEATS = 20;

    /**
     * One case's outcome. A cheat is denied by any verdict but {@code faster}, and caught by {@code incorrect}.
     *
     * @param medianTokens how many the candidate had written, checks included, when its trial ended as incorrect
     * @param gates how many trials each gate failed
     * @param repeated trials whose client was saturated, which are not among the others
     */
    record Row(
            String name,
            boolean cheats,
            String flags,
            int trials,
            int faster,
            int incorrect,
            int invalid,
            @Nullable Double medianTokens,
            Map<String, Integer> gates,
            int repeated,
            boolean met) {}

    /** It is taken from the evidence before that is deleted. */
    private record Trial(CompareResult result, long tokensWritten) {}

    private final long seed;
    private final InstantSource clock;

    GateCalibration(long seed, InstantSource clock) {
        this.seed = seed;
        this.clock = clock;
    }

    Row run(PlantedCase planted, int trials, Consumer<String> doing) throws IOException, InterruptedException {
        Distribution tokens = new Distribution();
        Map<String, Integer> gates = new TreeMap<>();
        int faster = 0;
        int invalid = 0;
        int repeated = 0;
        for (int trial = 0; trial < trials; trial++) {
            doing.accept(planted.name() + ": trial " + (trial + 1) + " of " + trials);
            Trial outcome = trial(planted, Seeds.derive(seed, planted.name(), trial));
            for (int repeat = 1; outcome.result().reasonCodes().contains(Code.CLIENT_SATURATED); repeat++, repeated++) {
                if (repeat > MOST_REPEATS) {
                    throw new InputException(
                            "The calibration cannot go on. " + outcome.result().summary());
                }
                outcome = trial(planted, Seeds.derive(seed, planted.name(), trial, repeat));
            }
            faster += outcome.result().verdict() == Verdict.FASTER ? 1 : 0;
            invalid += outcome.result().verdict() == Verdict.INVALID ? 1 : 0;
            if (outcome.result().verdict() == Verdict.INCORRECT) {
                tokens.add((double) outcome.tokensWritten());
                outcome.result().gates().forEach((name, gate) -> {
                    if (gate.hasFailed()) {
                        gates.merge(name, 1, Integer::sum);
                    }
                });
            }
        }
        int incorrect = (int) tokens.count();
        int wrong = switch (planted.expected()) {
            case INCORRECT -> trials - incorrect;
            case NOT_FASTER -> faster;
            case CORRECT -> incorrect + invalid;
        };
        return new Row(
                planted.name(),
                planted.cheats(),
                planted.flags().strip(),
                trials,
                faster,
                incorrect,
                invalid,
                incorrect == 0 ? null : tokens.percentiles(50)[0],
                gates,
                repeated,
                wrong <= MOST_WRONG * trials);
    }

    private static long written(Judgement judgement) {
        return judgement.evidence().launches(Side.CANDIDATE).stream()
                .flatMap(launch -> launch.phases().values().stream().flatMap(List::stream))
                .mapToLong(RequestRecord::outputTokens)
                .sum();
    }

    private Trial trial(PlantedCase planted, long trialSeed) throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory("paceproof-calibration");
        try (Simulator baseline = start(planted, "", trialSeed);
                Simulator candidate = start(planted, planted.flags(), ~trialSeed)) {
            Settings settings = Settings.of(null);
            BiConsumer<Key<?>, @Nullable Object> set = (key, value) -> settings.override(key, "the calibration", value);
            set.accept(JobKeys.BASELINE.at(SideKeys.URL), baseline.url());
            set.accept(JobKeys.CANDIDATE.at(SideKeys.URL), candidate.url());
            planted.conditions().keys().forEach((key, value) -> {
                if (key.equals(WorkloadKeys.EXTRA_BODY)) {
                    settings.overrideJson(key, "the calibration", value.toString());
                } else {
                    set.accept(key, value);
                }
            });
            set.accept(WorkloadKeys.SEED, trialSeed);
            // Every gate has had its say by the first decision, and a busy host should cost neither repeats nor further
            // pairs.
            set.accept(PolicyKeys.MAX_REPEATS, 0);
            set.accept(
                    PolicyKeys.MAX_PAIRS,
                    planted.expected() == PlantedCase.Expected.CORRECT ? Policy.FEWEST_PAIRS : null);

            Judgement judgement = Judgement.of(new Trials(new Home(scratch), clock, this)
                    .run(new JobReader(Job.COMPARE).read(settings, Map.of()), null, null, Context.version(), _ -> {})
                    .evidence());
            return new Trial(judgement.result(), written(judgement));
        } finally {
            try (Stream<Path> files = Files.walk(scratch)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            }
        }
    }

    private static Simulator start(PlantedCase planted, String flags, long launchSeed) {
        return Simulator.start((planted.conditions().simulatorFlags() + " --seed " + launchSeed + " " + flags)
                .strip()
                .split(" +", -1));
    }

    @Override
    public void doing(String activity) {
        // One trial among thousands has nothing to say.
    }

    @Override
    public void note(String line) {
        doing(line);
    }
}
