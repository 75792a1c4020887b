/** Evicts, loads and counts the pages of named files. It never drops the system's whole cache. */
@NullMarked
package dev.paceproof.engine.pages;

import org.jspecify.annotations.NullMarked;
