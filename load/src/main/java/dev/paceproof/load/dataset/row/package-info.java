/** What a row asks, in each public format, whichever kind of file holds it. */
@NullMarked
package dev.paceproof.load.dataset.row;

import org.jspecify.annotations.NullMarked;
