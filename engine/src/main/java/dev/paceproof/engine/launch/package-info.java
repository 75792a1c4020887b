/** Starting engines, watching them, and ending them whatever happens. */
@NullMarked
package dev.paceproof.engine.launch;

import org.jspecify.annotations.NullMarked;
