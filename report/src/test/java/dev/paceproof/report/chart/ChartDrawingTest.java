package dev.paceproof.report.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChartDrawingTest {
    private static String draw(Chart.Mark mark, List<Chart.Point> points) {
        return ChartDrawing.draw(
                        new Chart("", "", "", "", false, List.of(new Chart.Series("", mark, 0, points)), List.of()))
                .render();
    }

    @Test
    void anEarlyIntervalIsMarkedAndDoesNotStretchTheAxis() {
        String drawn = draw(
                Chart.Mark.BAND,
                List.of(
                        new Chart.Point(3, -800, 95, ""),
                        new Chart.Point(4, 5, 40, ""),
                        new Chart.Point(5, 15, 25, "")));
        assertThat(drawn).contains("off-scale", "reaches -800").doesNotContain(">-800<", ">-200<");
    }

    @Test
    void oneSlowSampleDoesNotFlattenACurveAndAPlainCurveIsWhole() {
        Function<Double, String> curve = slowest -> draw(
                Chart.Mark.LINE,
                IntStream.rangeClosed(0, 100)
                        .mapToObj(
                                percent -> Chart.Point.at(percent == 100 ? slowest : 20 + percent / 10.0, percent, ""))
                        .toList());
        assertThat(curve.apply(9000.0)).contains("reaches 9,000", ">30<");
        assertThat(curve.apply(33.0)).doesNotContain("off-scale");
    }
}
