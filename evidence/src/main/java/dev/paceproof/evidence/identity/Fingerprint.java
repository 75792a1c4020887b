package dev.paceproof.evidence.identity;

import java.util.SortedMap;

/**
 * What a side is made of, read before it starts. Secrets are masked.
 *
 * @param key a hash of the side's resolved arguments, environment, executable, weights and sources; it names the
 *     side's compile cache
 * @param files SHA-256 by role and path, such as {@code weights /models/a.gguf}; a folder has one hash for all of it
 */
public record Fingerprint(String key, SortedMap<String, String> files) {}
