@NullMarked
package dev.paceproof.load.preset;

import org.jspecify.annotations.NullMarked;
