package dev.paceproof.cli.contest;

import static java.util.Objects.requireNonNull;

import dev.paceproof.campaign.hooks.Capacity;
import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.work.Dispatcher;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.campaign.work.LocalDispatcher;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.fleet.dispatch.TemporalFleet;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The database, blob store and dispatcher that a server uses.
 *
 * @param registry null keeps images in the state folder's layout
 * @param fleet null does all work on this machine
 */
public record ServerBackends(
        Installation.Stores stores,
        @Nullable String registry,
        @Nullable TemporalFleet fleet,
        boolean unsandboxedAllowed,
        Hooks hooks,
        Capacity.@Nullable Settings capacity) {
    public static ServerBackends oneMachine(@Nullable String registry, boolean unsandboxedAllowed) {
        return new ServerBackends(
                new Installation.Stores(null, null), registry, null, unsandboxedAllowed, Hooks.NONE, null);
    }

    Dispatcher dispatcher(Context context) {
        if (fleet != null) {
            return fleet.dispatcher(requireNonNull(registry));
        }
        Jail jail = Jail.require(context.home(), unsandboxedAllowed);
        if (!jail.sandboxed()) {
            context.say("warning: There is no sandbox. Every patch runs with your rights, and can read the evidence.");
        }
        return new LocalDispatcher(
                context.home(), jail, context.clock(), LoggerFactory.getLogger(LocalDispatcher.class)::info);
    }
}
