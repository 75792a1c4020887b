/** What the operating system says about programs and processes, and how to end them. */
@NullMarked
package dev.paceproof.engine.process;

import org.jspecify.annotations.NullMarked;
