package dev.paceproof.engine.identity;

import java.util.regex.Pattern;

/**
 * Inherited variables that differ between two terminals, logins or CI jobs and mean nothing to an engine. It is a list
 * of what to leave out, so that a variable nobody thought of counts.
 */
final class IgnoredVariables {
    private static final Pattern NAME = Pattern.compile(
            "_|PWD|OLDPWD|SHLVL|SHELL|PS[0-4]|PROMPT_COMMAND|COLUMNS|LINES|DISPLAY|XAUTHORITY|WINDOWID|WINDOW|STY|MAIL"
                    + "|EDITOR|VISUAL|PAGER|LS_COLORS|LSCOLORS|COLORTERM|COLORFGBG|NO_COLOR|FORCE_COLOR|GPG_TTY|HOSTNAME"
                    + "|MOTD_SHOWN|SESSION_MANAGER|SECURITYSESSIONID|LaunchInstanceID|INVOCATION_ID|JOURNAL_STREAM"
                    + "|MANAGERPID|SYSTEMD_EXEC_PID|WSL_INTEROP|CI|(TERM|TMUX|ZELLIJ|HIST|LESS|CLICOLOR|__CF).*"
                    + "|(SSH|SUDO|XDG_SESSION|DBUS|GNOME|KONSOLE|WAYLAND|VTE|KITTY|ALACRITTY|WEZTERM|GHOSTTY|ITERM"
                    + "|LC_TERMINAL|WT|VSCODE|XPC|STARSHIP|ATUIN|DIRENV|GITHUB|RUNNER|ACTIONS|CI|BUILDKITE|PACEPROOF)_.*");

    private IgnoredVariables() {}

    static boolean is(String name) {
        return NAME.matcher(name).matches();
    }
}
