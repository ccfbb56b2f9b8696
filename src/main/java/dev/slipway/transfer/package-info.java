/** What both ends of a transfer agree on: names, globs, archives and a snapshot's chunks. */
@NullMarked
package dev.slipway.transfer;

import org.jspecify.annotations.NullMarked;
