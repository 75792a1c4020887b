package dev.paceproof.checks.ask;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.Reply;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads what a server says that it resolved, as a bounded list of names and values that is safe to keep. */
public final class ResolvedSettings {
    static final int MOST_SETTINGS = 1000;
    private static final int MOST_DEPTH = 4;
    private static final int MOST_CHARS = 120;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Two servers always differ in these, and behind a URL no second launch shows that they are arbitrary. */
    private static final Pattern ARBITRARY =
            Pattern.compile("(?i)(?:^|[._-])(?:ports?|seed|pids?|host|addr|url|uuid)$|^startup_time");

    private final Secrets secrets;
    private final SortedMap<String, String> settings = new TreeMap<>();

    private ResolvedSettings(Secrets secrets) {
        this.secrets = secrets;
    }

    public static SortedMap<String, String> read(Server server, Capabilities engine, Secrets secrets)
            throws InterruptedException {
        return flattened(Dialects.of(engine).resolvedSettings(path -> page(server, path)), secrets);
    }

    static SortedMap<String, String> flattened(JsonNode page, Secrets secrets) {
        ResolvedSettings found = new ResolvedSettings(secrets);
        Secrets.mask(page).properties().forEach(setting -> found.add(setting.getKey(), setting.getValue(), 1));
        return found.settings;
    }

    private static String page(Server server, String path) throws InterruptedException {
        try {
            Reply reply = server.get(path, TIMEOUT);
            if (reply.status() == 307) {
                // Where the page is mounted as an application of its own.
                reply = server.get(path + "/", TIMEOUT);
            }
            return reply.ok() ? reply.body() : "";
        } catch (IOException e) {
            return "";
        }
    }

    private void add(String name, JsonNode value, int depth) {
        if (value.isObject() && depth < MOST_DEPTH) {
            value.properties().forEach(inner -> add(name + "." + inner.getKey(), inner.getValue(), depth + 1));
        } else if (settings.size() < MOST_SETTINGS && !ARBITRARY.matcher(name).find()) {
            settings.put(shown(name), shown(value.isString() ? value.asString() : value.toString()));
        }
    }

    /** A long value, such as a chat template, is cut and given its hash, so that a change anywhere in it shows. */
    private String shown(String text) {
        String safe = Secrets.maskText(secrets.scrub(text));
        String line = safe.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}]", " ");
        return line.length() <= MOST_CHARS
                ? line
                : "%s (%.12s)".formatted(Format.shortened(line, MOST_CHARS / 2), Sha256.of(safe));
    }
}
