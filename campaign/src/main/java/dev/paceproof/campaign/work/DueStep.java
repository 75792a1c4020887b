package dev.paceproof.campaign.work;

/**
 * One step that is due.
 *
 * @param key the id of the submission, round or campaign, which has one step under way at a time
 */
record DueStep(String key, Work work) {
    interface Work {
        void run() throws InterruptedException;
    }
}
