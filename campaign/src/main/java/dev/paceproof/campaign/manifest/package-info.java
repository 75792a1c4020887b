/** A campaign's file, the bundle that carries it, and the manifest that freezes it. */
@NullMarked
package dev.paceproof.campaign.manifest;

import org.jspecify.annotations.NullMarked;
