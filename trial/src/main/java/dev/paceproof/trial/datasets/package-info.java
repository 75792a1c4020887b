@NullMarked
package dev.paceproof.trial.datasets;

import org.jspecify.annotations.NullMarked;
