package dev.paceproof.evidence.spec;

/**
 * A git repository, and a commit in it.
 *
 * @param repo an absolute folder, or a URL
 * @param commit any revision that git knows; a campaign's is the full hash
 */
public record Source(String repo, String commit) {}
