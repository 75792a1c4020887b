/** The server's own view of a phase, from its Prometheus page. */
@NullMarked
package dev.paceproof.load.scrape;

import org.jspecify.annotations.NullMarked;
