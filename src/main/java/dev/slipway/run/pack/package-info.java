/**
 * The records of a packed array, and what follows from them. docs/architecture.md has the protocol.
 */
@NullMarked
package dev.slipway.run.pack;

import org.jspecify.annotations.NullMarked;
