/** The dashboard's pages. */
@NullMarked
package dev.paceproof.server.pages;

import org.jspecify.annotations.NullMarked;
