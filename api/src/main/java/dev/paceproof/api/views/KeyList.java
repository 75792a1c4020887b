package dev.paceproof.api.views;

/** A campaign's two lists of submitters' keys. */
public enum KeyList {
    ALLOWED,
    BANNED
}
