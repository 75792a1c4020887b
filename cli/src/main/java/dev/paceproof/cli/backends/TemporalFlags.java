package dev.paceproof.cli.backends;

import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.fleet.temporal.TemporalAddress;
import dev.paceproof.spec.input.Value;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A Temporal service. Its API key is no flag, since every user of a host can read those. */
public final class TemporalFlags {
    private static final String API_KEY = "PACEPROOF_TEMPORAL_API_KEY";

    @Option(
            names = "--temporal",
            paramLabel = "HOST:PORT",
            description = "The Temporal service that hands out work. Its API key is " + API_KEY + ".")
    private @Nullable String target;

    @Option(
            names = "--temporal-namespace",
            paramLabel = "NAME",
            description = "One for each installation. Default: default.")
    private @Nullable String namespace;

    @Option(names = "--temporal-tls", description = "Use TLS. An API key, and each of the next three, implies it.")
    private boolean tls;

    @Option(names = "--temporal-ca", paramLabel = "FILE", description = "The authority to trust. Default: the JDK's.")
    private @Nullable String authority;

    @Option(names = "--temporal-cert", paramLabel = "FILE", description = "This client's certificate.")
    private @Nullable String certificate;

    @Option(names = "--temporal-key", paramLabel = "FILE", description = "Its private key.")
    private @Nullable String key;

    public Optional<TemporalAddress> address(Context context) {
        return Setting.of(context, "--temporal", target).map(value -> {
            Matcher parts = Pattern.compile("(?:[A-Za-z0-9][A-Za-z0-9.-]*|\\[[\\p{XDigit}:]+]):(\\d{1,5})")
                    .matcher(value.text().strip());
            if (!parts.matches() || Integer.parseInt(parts.group(1)) > 65_535) {
                throw value.error("must be HOST:PORT, such as 127.0.0.1:7233.");
            }
            String apiKey = context.environment().getOrDefault(API_KEY, "").strip();
            if (!apiKey.matches("[!-~]*")) {
                throw new InputException(API_KEY + " must be one word. Copy the key again.");
            }
            return new TemporalAddress(
                    parts.group(),
                    Setting.of(context, "--temporal-namespace", namespace)
                            .map(Value::text)
                            .orElse("default")
                            .strip(),
                    tls(context, !apiKey.isEmpty()),
                    apiKey.isEmpty() ? null : apiKey);
        });
    }

    private TemporalAddress.@Nullable Tls tls(Context context, boolean hasApiKey) {
        TemporalAddress.Tls files = new TemporalAddress.Tls(
                Setting.of(context, "--temporal-ca", authority).map(Value::path).orElse(null),
                Setting.of(context, "--temporal-cert", certificate)
                        .map(Value::path)
                        .orElse(null),
                Setting.of(context, "--temporal-key", key).map(Value::path).orElse(null));
        if ((files.certificate() == null) != (files.key() == null)) {
            throw new InputException("--temporal-cert and --temporal-key go together. Give both.");
        }
        boolean asked = Setting.of(context, "--temporal-tls", tls ? "true" : null)
                .map(Value::yesOrNo)
                .orElse(false);
        return asked || hasApiKey || files.authority() != null || files.key() != null ? files : null;
    }
}
