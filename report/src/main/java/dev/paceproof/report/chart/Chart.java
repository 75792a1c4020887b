package dev.paceproof.report.chart;

import java.util.List;

/**
 * An x-y chart.
 *
 * @param caption how to read it
 * @param wholeX whether the x axis counts things, and so has only whole ticks
 * @param guides horizontal reference lines; the y axis always includes them
 */
public record Chart(
        String title,
        String caption,
        String xLabel,
        String yLabel,
        boolean wholeX,
        List<Series> series,
        List<Guide> guides) {

    public enum Mark {
        DOTS,
        LINE,
        LINE_WITH_DOTS,

        /** The same, with each point's note written beside it. */
        LABELLED_LINE,

        /** A bar from each point's {@code x} to its {@code upperY}, in the row {@code y}. */
        SPANS,
        /** Marks points of another series. */
        RINGS,
        /** The area between each point's {@code y} and {@code upperY}. */
        BAND
    }

    /** The colour is a number from 0 to 3; the baseline has 0 and the candidate 1. */
    public record Series(String name, Mark mark, int colour, List<Point> points) {}

    /** The note is shown when the pointer rests on a dot. */
    public record Point(double x, double y, double upperY, String note) {
        public static Point at(double x, double y, String note) {
            return new Point(x, y, y, note);
        }
    }

    public record Guide(String label, double y) {}
}
