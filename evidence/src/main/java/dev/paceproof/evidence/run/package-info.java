/** The evidence folder of any kind of run: its files, and the hashes that seal them. */
@NullMarked
package dev.paceproof.evidence.run;

import org.jspecify.annotations.NullMarked;
