/** Many connections to a node over one pair of byte streams. */
@NullMarked
package dev.slipway.transfer.tunnel;

import org.jspecify.annotations.NullMarked;
