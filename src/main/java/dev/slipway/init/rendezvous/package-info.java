/** How rank 0 chooses the coordinator's address, and how every other rank learns it. */
@NullMarked
package dev.slipway.init.rendezvous;

import org.jspecify.annotations.NullMarked;
