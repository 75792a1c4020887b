package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Exchange;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Statistics;
import dev.paceproof.simulator.serving.Statistics.Quantity;
import dev.paceproof.simulator.serving.Statistics.Total;
import java.io.IOException;

/** A page of Prometheus series. Histograms have a sum, a count and the one bucket that holds everything. */
final class Exposition {
    private static final String MODEL_LABEL = "model_name=\"" + Api.MODEL + "\"";

    private final Statistics statistics;
    private final String prefix;
    private final String labels;
    private final StringBuilder page = new StringBuilder();

    Exposition(Engine engine, String prefix, boolean labelled) {
        this.statistics = engine.statistics();
        this.prefix = prefix;
        this.labels = labelled ? "{" + MODEL_LABEL + "}" : "";
    }

    Exposition counter(String name, Quantity quantity) {
        return counter(name, statistics.total(quantity).sum());
    }

    Exposition counter(String name, double value) {
        return type(name, "counter").sample(name, labels, value);
    }

    Exposition gauge(String name, double value) {
        return type(name, "gauge").sample(name, labels, value);
    }

    /** A gauge of 1, whose labels hold the settings. */
    void info(String name, String settings) {
        type(name, "gauge").sample(name, "{" + settings + "}", 1);
    }

    Exposition histogram(String name, Quantity quantity) {
        Total total = statistics.total(quantity);
        return type(name, "histogram")
                .sample(name + "_bucket", "{le=\"+Inf\"," + MODEL_LABEL + "}", (double) total.count())
                .sample(name + "_count", labels, (double) total.count())
                .sample(name + "_sum", labels, total.sum());
    }

    void sendTo(Exchange exchange) throws IOException {
        exchange.replyText(page.toString());
    }

    private Exposition type(String name, String type) {
        page.append("# TYPE ")
                .append(prefix)
                .append(name)
                .append(' ')
                .append(type)
                .append('\n');
        return this;
    }

    private Exposition sample(String name, String sampleLabels, double value) {
        page.append(prefix)
                .append(name)
                .append(sampleLabels)
                .append(' ')
                .append(value)
                .append('\n');
        return this;
    }
}
