/** Blobs in an S3-compatible store. */
@NullMarked
package dev.paceproof.fleet.s3;

import org.jspecify.annotations.NullMarked;
