/** The node's end of a tunnel, for port-forward and the gateway. */
@NullMarked
package dev.slipway.init.tunnel;

import org.jspecify.annotations.NullMarked;
