package dev.paceproof.load.scrape;

import dev.paceproof.dialects.spi.Reply;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The series of a Prometheus page that only ever rise, summed over labels: counters, and the sums and counts of
 * histograms and summaries. Lines that make no sense are passed over.
 */
public final class Counters {
    static final int MAX_SERIES = 2000;
    private static final int MAX_LINE_CHARS = 16 * 1024;
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Pattern TYPE = Pattern.compile("#\\s*+TYPE\\s++(\\S++)\\s++(\\w++)");
    private static final Pattern SAMPLE = Pattern.compile(
            "([a-zA-Z_:][\\w:]{0,255}+)\\s*+(?:\\{(?:[^\"}]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+}\\s*+|(?<=\\s))"
                    + "([-+]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d++)?+)(?:\\s|$)");

    /** A series with this label, as of a draft's accepted tokens, is also kept for each position, as {@code name:0}. */
    private static final Pattern POSITION = Pattern.compile("[{,]position=\"(\\d{1,3})\"");

    private final SortedMap<String, Double> totals = new TreeMap<>();

    private Counters() {}

    /** Empty where the server has no such page, or does not give it. */
    public static Optional<Counters> scrape(Server server, String path) throws InterruptedException {
        try {
            if (!server.metricsPages().isEmpty()) {
                return sumOfWorkers(server);
            }
            Reply reply = server.get(path, TIMEOUT);
            if (reply.status() == 307) {
                // Where the page is mounted as an application of its own.
                reply = server.get(path + "/", TIMEOUT);
            }
            return reply.ok() ? Optional.of(parse(reply.body())) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Nothing unless every page is there, since a part of the workers would pass for all. */
    private static Optional<Counters> sumOfWorkers(Server server) throws IOException, InterruptedException {
        Counters sum = new Counters();
        for (URI page : server.metricsPages()) {
            Reply reply = Server.getPage(page, server.headers(), TIMEOUT);
            if (!reply.ok()) {
                return Optional.empty();
            }
            parse(reply.body()).totals.forEach(sum::add);
        }
        return Optional.of(sum);
    }

    static Counters parse(String page) {
        Counters counters = new Counters();
        String family = "";
        String type = "";
        for (Iterator<String> lines = page.lines().iterator(); lines.hasNext(); ) {
            String line = lines.next().strip();
            if (line.length() > MAX_LINE_CHARS) {
                continue;
            }
            Matcher declared = TYPE.matcher(line);
            Matcher sample = SAMPLE.matcher(line);
            if (declared.lookingAt()) {
                family = declared.group(1);
                type = declared.group(2);
            } else if (sample.lookingAt()
                    && rises(sample.group(1), sample.group(1).equals(family) ? type : "")) {
                counters.add(sample.group(1), Double.parseDouble(sample.group(2)));
                Matcher position = POSITION.matcher(line);
                if (position.find()) {
                    counters.add(sample.group(1) + ":" + position.group(1), Double.parseDouble(sample.group(2)));
                }
            }
        }
        return counters;
    }

    private static boolean rises(String name, String type) {
        return type.equals("counter")
                || (!type.equals("gauge")
                        && (name.endsWith("_total") || name.endsWith("_sum") || name.endsWith("_count")));
    }

    private void add(String name, double value) {
        if (totals.size() < MAX_SERIES || totals.containsKey(name)) {
            totals.merge(name, value, Double::sum);
        }
    }

    /** How far each series moved. One that fell is left out, since the server was restarted or reset it. */
    public SortedMap<String, Double> since(Counters before) {
        SortedMap<String, Double> moved = new TreeMap<>();
        totals.forEach((name, total) -> {
            // A labelled series appears only with its first observation.
            double delta = total - before.totals.getOrDefault(name, 0.0);
            if (delta >= 0 && Double.isFinite(delta)) {
                moved.put(name, delta);
            }
        });
        return moved;
    }
}
