package dev.paceproof.engine.launch;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.ShellWords;
import java.util.List;
import java.util.StringJoiner;

/**
 * Makes one command of a side's several. A shell starts them all and ends when any of them does, so a router cannot go on
 * with half its workers. A shell is the one parent that works alike on the host and in an image.
 */
final class CommandGroup {
    private CommandGroup() {}

    /** @param passesOnTerm whether only the shell will be signalled, as in a container */
    static List<String> of(Side side, Placeholders placeholders, boolean passesOnTerm) {
        if (side.hosting().commands().isEmpty()) {
            return placeholders.expand(side.command());
        }
        StringJoiner script = new StringJoiner("\n")
                .add("all=")
                .add(
                        "trap 'trap - CHLD; echo \"[paceproof: one of the commands has ended, so the others are stopped]\"; kill $all 2>/dev/null; exit 1' CHLD")
                .add("trap 'trap - CHLD; " + (passesOnTerm ? "kill $all; wait; " : "") + "exit 143' TERM");
        side.commands()
                .reversed()
                .forEach(command -> script.add(ShellWords.join(placeholders.expand(command)) + " & all=\"$all $!\""));
        return List.of("/bin/sh", "-c", script.add("wait; exit 1").toString());
    }
}
