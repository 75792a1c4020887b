/** Gets the real engine and the small real model that the demo compares. */
@NullMarked
package dev.paceproof.cli.demo.kit;

import org.jspecify.annotations.NullMarked;
