/** What this host can and cannot do. */
@NullMarked
package dev.paceproof.engine.doctor;

import org.jspecify.annotations.NullMarked;
