package dev.paceproof.report.page;

import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.chart.IntervalChart;
import java.util.List;

/** One piece of a page. Every string is plain text, and may come from an engine or a user. */
public sealed interface Part {
    record Heading(String text) implements Part {}

    record Paragraph(String text) implements Part {}

    /** A list, each item led by the label, such as "warning". */
    record Notes(String label, Page.Tone tone, List<String> items) implements Part {}

    /** The few figures that matter most. */
    record Tiles(List<Tile> tiles) implements Part {}

    record Tile(String label, String value, String note) {}

    /** The first column names the row. When numeric, the others are set to the right. */
    record Table(List<String> header, List<List<String>> rows, boolean numeric) implements Part {
        /** Ends a cell whose figure got worse. */
        public static final String WORSE = " worse";
    }

    /** Text whose every space and line break matters. */
    record Verbatim(String label, String text) implements Part {}

    /** A command line, set so that it can be copied whole. */
    record Command(String label, String line) implements Part {
        public static final String RESUME = "To go on from here";

        public static boolean resumes(Part part) {
            return part instanceof Command command && command.label().equals(RESUME);
        }
    }

    record Facts(List<Fact> facts) implements Part {}

    record Fact(String label, String text) {}

    /** Shown nowhere, and written as a file in the run's folder. */
    record Attachment(String name, String content) implements Part {}

    /** Drawn in HTML only, so a table beside it must give its figures. */
    record Intervals(IntervalChart chart) implements Part {}

    /** Drawn in HTML only. */
    record Charts(List<Chart> charts) implements Part {}
}
