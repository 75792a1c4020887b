/** Requests, and who may make them. */
@NullMarked
package dev.paceproof.server.http;

import org.jspecify.annotations.NullMarked;
