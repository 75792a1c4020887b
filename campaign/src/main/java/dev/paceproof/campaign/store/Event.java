package dev.paceproof.campaign.store;

import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** One step in a submission's history. Events count from 1, and are never changed. */
public record Event(int number, Stage stage, Instant at, JsonNode detail) {}
