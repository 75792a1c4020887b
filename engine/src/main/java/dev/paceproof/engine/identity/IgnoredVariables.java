package dev.paceproof.engine.identity;

import dev.paceproof.dialects.Dialects;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Inherited variables that differ between two terminals, logins, CI jobs or a scheduler's jobs and mean nothing to an engine. It is a list
 * of what to leave out, so that a variable nobody thought of counts.
 */
public final class IgnoredVariables {
    private static final Pattern NAME = Pattern.compile(
            "_|PWD|OLDPWD|SHLVL|SHELL|PS[0-4]|PROMPT_COMMAND|COLUMNS|LINES|DISPLAY|XAUTHORITY|WINDOWID|WINDOW|STY|MAIL"
                    + "|EDITOR|VISUAL|PAGER|LS_COLORS|LSCOLORS|COLORTERM|COLORFGBG|NO_COLOR|FORCE_COLOR|GPG_TTY|HOSTNAME"
                    + "|MOTD_SHOWN|SESSION_MANAGER|SECURITYSESSIONID|LaunchInstanceID|INVOCATION_ID|JOURNAL_STREAM"
                    + "|MANAGERPID|SYSTEMD_EXEC_PID|WSL_INTEROP|CI|(TERM|TMUX|ZELLIJ|HIST|LESS|CLICOLOR|__CF).*"
                    + "|(SSH|SUDO|XDG_SESSION|DBUS|GNOME|KONSOLE|WAYLAND|VTE|KITTY|ALACRITTY|WEZTERM|GHOSTTY|ITERM"
                    + "|LC_TERMINAL|WT|VSCODE|XPC|STARSHIP|ATUIN|DIRENV|GITHUB|RUNNER|ACTIONS|CI|BUILDKITE|PACEPROOF"
                    + "|SLURM|SLURMD|SRUN|SBATCH|SALLOC|PMI|PMIX|PBS|LSB)_.*");

    private IgnoredVariables() {}

    /** Leaves out what a scheduler chooses anew for each job. How many devices it granted still counts, and which ones does not. */
    static void removeFrom(Map<String, String> environment) {
        if (environment.containsKey("SLURM_JOB_ID")) {
            environment.keySet().removeAll(Set.of("TMPDIR", "ENVIRONMENT", "XDG_RUNTIME_DIR"));
            environment.replaceAll(
                    (name, value) -> name.matches("\\w+_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK")
                            ? value.split(",", -1).length + " devices"
                            : value);
        }
        environment.keySet().removeIf(name -> NAME.matcher(name).matches() || changesAtEachLaunch(name));
    }

    /** Whether two launches of one side may differ in it. */
    public static boolean changesAtEachLaunch(String name) {
        return name.startsWith("SLURM_")
                || Dialects.ALL.stream()
                        .anyMatch(dialect -> dialect.perLaunchVariables().contains(name));
    }
}
