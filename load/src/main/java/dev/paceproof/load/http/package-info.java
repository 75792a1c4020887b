/** HTTP/1.1 over Netty: addresses, TLS, connections and response framing. */
@NullMarked
package dev.paceproof.load.http;

import org.jspecify.annotations.NullMarked;
