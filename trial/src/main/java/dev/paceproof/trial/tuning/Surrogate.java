package dev.paceproof.trial.tuning;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * A Gaussian process over the combinations, which predicts one that was never launched and says how sure it is.
 *
 * <p>Its kernel is a sum of a term for each factor and a term for each two, since flags mostly act alone and sometimes in
 * pairs. Each factor has one weight, which scales all its terms and is fitted by the marginal likelihood, so a flag that does
 * nothing soon stops drawing launches. Near values of a numeric flag are alike. See Duvenaud, Nickisch and Rasmussen,
 * "Additive Gaussian Processes" (2011).
 */
final class Surrogate {
    record Prediction(double mean, double deviation) {}

    private static final double[] WEIGHTS = {0.02, 0.1, 0.3, 1, 2.5, 6};
    private static final double[] PAIR_SHARES = {0.01, 0.05, 0.2};
    private static final double[] NOISES = {0.005, 0.012, 0.02, 0.035, 0.07, 0.15};

    /** The variance of a usual factor's effect. */
    private static final double EFFECT = 0.06 * 0.06;

    private static final double LENGTH = 0.55;

    private final List<Tried> data;
    private final int[][] points;
    private final double[][][] similarity;
    private final double[] weights;
    private final double[] observed;
    private final double offset;
    private double pairShare = 0.05;
    private double noise = 0.02;
    private double[][] lower = new double[0][];
    private double[] solved = new double[0];

    Surrogate(Space space, List<Tried> tried) {
        data = tried.stream().filter(each -> !each.logRatios().isEmpty()).toList();
        points = data.stream().map(each -> array(each.point())).toArray(int[][]::new);
        similarity = space.factors().stream().map(Surrogate::similarities).toArray(double[][][]::new);
        // How bad a hopeless combination is would otherwise set the scale for all.
        double median = data.stream()
                .mapToDouble(Tried::mean)
                .sorted()
                .skip(data.size() / 2)
                .findFirst()
                .orElse(0);
        observed = data.stream()
                .mapToDouble(each -> Math.max(each.mean(), median - 0.6))
                .toArray();
        offset = DoubleStream.of(observed).average().orElse(0);
        weights = new double[space.size()];
        Arrays.fill(weights, 1);
        for (int sweep = 0; sweep < 2; sweep++) {
            for (int i = 0; i < weights.length; i++) {
                int factor = i;
                fit(WEIGHTS, 0.7, 2, value -> weights[factor] = value);
            }
            fit(PAIR_SHARES, 0.05, 1.2, value -> pairShare = value);
            fit(NOISES, 0.02, 0.5, value -> noise = value);
        }
        double _ = solve();
    }

    private static int[] array(Point point) {
        return point.levels().stream().mapToInt(level -> level).toArray();
    }

    /** Centred, so that a pair's term holds only what neither factor explains alone. Level 0 is a value that is not known. */
    private static double[][] similarities(Space.Factor factor) {
        int levels = factor.levels();
        double[][] alike = new double[levels][levels];
        for (int a = 0; a < levels; a++) {
            for (int b = 0; b < levels; b++) {
                double distance = (a - b) / Math.max(1.0, levels - 2) / LENGTH;
                alike[a][b] = a == b
                        ? 1
                        : !factor.ordered() ? 0 : a == 0 || b == 0 ? 0.35 : 0.95 * Math.exp(-distance * distance / 2);
            }
        }
        double[] rows = Stream.of(alike)
                .mapToDouble(row -> DoubleStream.of(row).average().orElseThrow())
                .toArray();
        double all = DoubleStream.of(rows).average().orElseThrow();
        for (int a = 0; a < levels; a++) {
            for (int b = 0; b < levels; b++) {
                alike[a][b] = (alike[a][b] - rows[a] - rows[b] + all) / (1 - all);
            }
        }
        return alike;
    }

    /** Takes the value with the highest likelihood, under a log-normal prior. */
    private void fit(double[] values, double usual, double spread, DoubleConsumer set) {
        double best = usual;
        double highest = Double.NEGATIVE_INFINITY;
        for (double value : values) {
            set.accept(value);
            double posterior = solve() - Math.pow(Math.log(value / usual) / spread, 2) / 2;
            if (posterior > highest) {
                highest = posterior;
                best = value;
            }
        }
        set.accept(best);
    }

    private double kernel(int[] one, int[] other) {
        double sum = 0;
        double squares = 0;
        for (int factor = 0; factor < weights.length; factor++) {
            double term = weights[factor] * similarity[factor][one[factor]][other[factor]];
            sum += term;
            squares += term * term;
        }
        return EFFECT * (4 + sum + pairShare * (sum * sum - squares) / 2);
    }

    /** Factors the covariance by Cholesky's method, and gives the logarithm of the likelihood. */
    private double solve() {
        int n = points.length;
        lower = new double[n][];
        double logDeterminant = 0;
        for (int i = 0; i < n; i++) {
            double[] row = covariances(points[i], i + 1);
            double variance = row[i] + noise * noise / data.get(i).logRatios().size();
            row[i] = Math.sqrt(Math.max(1e-12, variance - substitute(row, i)));
            lower[i] = row;
            logDeterminant += Math.log(row[i]);
        }
        solved = DoubleStream.of(observed).map(value -> value - offset).toArray();
        return -substitute(solved, n) / 2 - logDeterminant;
    }

    private double[] covariances(int[] point, int count) {
        double[] row = new double[count];
        for (int i = 0; i < count; i++) {
            row[i] = kernel(point, points[i]);
        }
        return row;
    }

    /** Solves the first rows of the triangle for these values, in place, and gives the sum of their squares. */
    private double substitute(double[] values, int rows) {
        double squares = 0;
        for (int i = 0; i < rows; i++) {
            double rest = values[i];
            for (int k = 0; k < i; k++) {
                rest -= lower[i][k] * values[k];
            }
            values[i] = rest / lower[i][i];
            squares += values[i] * values[i];
        }
        return squares;
    }

    Prediction predict(Point point) {
        int[] levels = array(point);
        double[] row = covariances(levels, points.length);
        double explained = substitute(row, row.length);
        double mean = offset;
        for (int i = 0; i < row.length; i++) {
            mean += row[i] * solved[i];
        }
        return new Prediction(mean, Math.sqrt(Math.max(1e-12, kernel(levels, levels) - explained)));
    }

    double noise() {
        return noise;
    }
}
