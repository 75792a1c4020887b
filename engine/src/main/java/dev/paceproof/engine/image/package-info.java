/** OCI images: reading them from a folder or a registry, unpacking them, and running in them. */
@NullMarked
package dev.paceproof.engine.image;

import org.jspecify.annotations.NullMarked;
