@NullMarked
package dev.paceproof.engine.download;

import org.jspecify.annotations.NullMarked;
