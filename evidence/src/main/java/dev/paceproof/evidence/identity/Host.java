package dev.paceproof.evidence.identity;

import java.util.List;

/**
 * The machine. A run is resumed only on an equal one.
 *
 * @param gpus a name for each device
 */
public record Host(String name, String os, String cpu, int cores, long memoryBytes, List<String> gpus) {}
