package dev.paceproof.engine.launch;

import java.nio.file.Path;

/** What {@code {port}} and {@code {cache_dir}} stand for in one launch. */
record Placeholders(int port, Path cacheDir) {
    private static final String PORT = "{port}";
    private static final String CACHE_DIR = "{cache_dir}";

    String expand(String text) {
        return text.replace(PORT, Integer.toString(port)).replace(CACHE_DIR, cacheDir.toString());
    }

    /** The reverse, so that two launches of one side read the same. */
    String restore(String text) {
        String restored = text.replace(cacheDir.toString(), CACHE_DIR);
        return restored.contains(Integer.toString(port))
                ? restored.replaceAll("(?<![0-9])" + port + "(?![0-9])", PORT)
                : restored;
    }
}
