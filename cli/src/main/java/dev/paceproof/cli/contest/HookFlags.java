package dev.paceproof.cli.contest;

import dev.paceproof.api.fleet.Role;
import dev.paceproof.campaign.hooks.Capacity;
import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.hooks.OperatorCommand;
import dev.paceproof.cli.backends.Setting;
import dev.paceproof.cli.options.Context;
import dev.paceproof.spec.input.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that give a server its operator's commands. */
final class HookFlags {
    @Option(
            names = "--admission",
            paramLabel = "COMMAND",
            description = "A shell command that checks each submitter's proof. See docs/rewards.md.")
    private @Nullable String admission;

    @Option(
            names = "--randomness",
            paramLabel = "COMMAND",
            description = "One that gives public entropy for each round's seed. See docs/fair-contests.md.")
    private @Nullable String randomness;

    @Option(
            names = "--capacity-start",
            paramLabel = "COMMAND",
            description = "One that starts workers for a class whose queue waits. See docs/fleet.md.")
    private @Nullable String start;

    @Option(
            names = "--capacity-stop",
            paramLabel = "COMMAND",
            description = "One that stops them when the class is idle.")
    private @Nullable String stop;

    @Option(names = "--capacity-idle", paramLabel = "TIME", description = "How long it must be idle. Default: 5m.")
    private @Nullable String idle;

    @Option(
            names = "--capacity-only",
            paramLabel = "builds|trials",
            description = "The work that calls for workers. Default: both.")
    private @Nullable String only;

    Hooks hooks(Context context) {
        return new Hooks(
                command(context, "--admission", admission).orElse(null),
                command(context, "--randomness", randomness).orElse(null));
    }

    Optional<Capacity.Settings> capacity(Context context, boolean hasFleet) {
        Optional<OperatorCommand> starts = command(context, "--capacity-start", start);
        Optional<OperatorCommand> stops = command(context, "--capacity-stop", stop);
        if (starts.isEmpty() && stops.isEmpty() && idle == null && only == null) {
            return Optional.empty();
        }
        if (!hasFleet || starts.isEmpty() || stops.isEmpty()) {
            throw Setting.missing(
                    "To rent capacity, a server",
                    !hasFleet ? "--temporal" : starts.isEmpty() ? "--capacity-start" : "--capacity-stop");
        }
        return Optional.of(new Capacity.Settings(
                starts.get(),
                stops.get(),
                Duration.ofMillis(Setting.of(context, "--capacity-idle", idle)
                        .map(Value::spanMs)
                        .orElse(300_000L)),
                Setting.of(context, "--capacity-only", only)
                        .map(value -> List.of(value.choice(Role.class)))
                        .orElse(List.of(Role.values()))));
    }

    private static Optional<OperatorCommand> command(Context context, String flag, @Nullable String given) {
        return Setting.of(context, flag, given).map(value -> new OperatorCommand(flag, value.text(), context.home()));
    }
}
