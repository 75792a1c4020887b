package dev.paceproof.simulator.language;

/**
 * Which model a launch serves.
 *
 * @param realistic whether it has a long tail, writes in other scripts and reads conversations of any length
 * @param thinkingTokens how long it thinks before it answers; 0 if it does not think
 */
public record Language(boolean realistic, int thinkingTokens) {
    public boolean thinks() {
        return thinkingTokens > 0;
    }
}
