/** The seam between what decides the requests and what sends them. */
@NullMarked
package dev.paceproof.load.plan;

import org.jspecify.annotations.NullMarked;
