/** A folder on the user's machine: what of it belongs in a snapshot, and its chunks. */
@NullMarked
package dev.slipway.cli.folder;

import org.jspecify.annotations.NullMarked;
