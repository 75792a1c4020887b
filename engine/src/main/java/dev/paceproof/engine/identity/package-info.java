/** What a side is made of: hashes of its files, its arguments and its environment. */
@NullMarked
package dev.paceproof.engine.identity;

import org.jspecify.annotations.NullMarked;
