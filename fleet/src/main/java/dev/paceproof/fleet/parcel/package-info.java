/** What goes to a worker and what comes back, each as one ZIP file. */
@NullMarked
package dev.paceproof.fleet.parcel;

import org.jspecify.annotations.NullMarked;
