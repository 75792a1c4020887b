package dev.paceproof.api.views;

/** A campaign goes through these in order, and never back. */
public enum CampaignState {
    DRAFT,
    OPEN,
    CLOSED
}
