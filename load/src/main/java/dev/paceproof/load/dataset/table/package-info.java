/** Finds the rows of a file or a folder, and gives each as JSON when it is asked for. */
@NullMarked
package dev.paceproof.load.dataset.table;

import org.jspecify.annotations.NullMarked;
