/** What the routes take and give. Whatever is not here stays private. */
@NullMarked
package dev.paceproof.api.views;

import org.jspecify.annotations.NullMarked;
