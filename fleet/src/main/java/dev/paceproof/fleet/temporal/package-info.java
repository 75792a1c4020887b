/** The workflows, activities and queues through which Temporal hands out work. */
@NullMarked
package dev.paceproof.fleet.temporal;

import org.jspecify.annotations.NullMarked;
