/** Real programs and servers for tests, on loopback. */
@NullMarked
package dev.paceproof.testing.services;

import org.jspecify.annotations.NullMarked;
