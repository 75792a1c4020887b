@NullMarked
package dev.paceproof.load.record;

import org.jspecify.annotations.NullMarked;
