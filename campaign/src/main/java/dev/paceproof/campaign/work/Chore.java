package dev.paceproof.campaign.work;

/**
 * One step that is due.
 *
 * @param key the id of the submission, round or campaign, which has one chore in hand at a time
 */
record Chore(String key, Work work) {
    interface Work {
        void run() throws InterruptedException;
    }
}
