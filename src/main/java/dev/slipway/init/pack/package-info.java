/** A packed array on the nodes: its workers, and what the job's program does for them. */
@NullMarked
package dev.slipway.init.pack;

import org.jspecify.annotations.NullMarked;
