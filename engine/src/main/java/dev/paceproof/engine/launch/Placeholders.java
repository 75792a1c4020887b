package dev.paceproof.engine.launch;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.process.Ports;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * What the placeholders of a side stand for in one launch.
 *
 * @param ports by placeholder: {@code {port}}, and each {@code {port:NAME}}
 * @param model the hub model's folder as the engine sees it
 */
record Placeholders(SortedMap<String, Integer> ports, Path cacheDir, Optional<String> model) {
    private static final String PORT = "{port}";
    private static final String CACHE_DIR = "{cache_dir}";
    private static final Pattern NAMED_PORT = Pattern.compile("\\{port:[\\w-]+}");

    /** No two of its ports are the same. */
    static Placeholders of(Side side, Path cacheDir, Optional<String> model) throws IOException {
        Set<String> names = new TreeSet<>(Set.of(PORT));
        NAMED_PORT.matcher(Json.MAPPER.writeValueAsString(side)).results().forEach(found -> names.add(found.group()));
        SortedMap<String, Integer> ports = new TreeMap<>();
        for (String name : names) {
            int port = Ports.free();
            while (ports.containsValue(port)) {
                port = Ports.free();
            }
            ports.put(name, port);
        }
        return new Placeholders(ports, cacheDir, model);
    }

    int port() {
        return requireNonNull(ports.get(PORT));
    }

    String expand(String text) {
        for (Map.Entry<String, Integer> port : ports.entrySet()) {
            text = text.replace(port.getKey(), port.getValue().toString());
        }
        return text.replace(CACHE_DIR, cacheDir.toString())
                .replace(HubModel.PLACEHOLDER, model.orElse(HubModel.PLACEHOLDER));
    }

    List<String> expand(List<String> words) {
        return words.stream().map(this::expand).toList();
    }

    /** The reverse, so that two launches of one side read the same. */
    String restore(String text) {
        String restored = text.replace(cacheDir.toString(), CACHE_DIR)
                .replace(model.orElse(HubModel.PLACEHOLDER), HubModel.PLACEHOLDER);
        for (Map.Entry<String, Integer> port : ports.entrySet()) {
            if (restored.contains(port.getValue().toString())) {
                restored = restored.replaceAll("(?<![0-9])" + port.getValue() + "(?![0-9])", port.getKey());
            }
        }
        return restored;
    }
}
