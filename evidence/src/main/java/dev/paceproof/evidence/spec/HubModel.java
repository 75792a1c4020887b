package dev.paceproof.evidence.spec;

import java.util.SortedMap;

/**
 * A model on the Hugging Face hub, pinned to one commit and a list of files. It names no path, so any host can fetch it.
 *
 * @param files by their path in the repository
 */
public record HubModel(String repository, String commit, SortedMap<String, File> files) {
    /** Stands for the model's folder in a side's commands. */
    public static final String PLACEHOLDER = "{model}";

    /** The hash is the hub's name for the content: a SHA-256 for a large file, and git's SHA-1 for a small one. */
    public record File(long bytes, String hash) {}

    public String id() {
        return repository + "@" + commit;
    }

    public long sizeBytes() {
        return files.values().stream().mapToLong(File::bytes).sum();
    }
}
