/** Where a task stands among the others, from whatever started it. */
@NullMarked
package dev.slipway.init.ranks;

import org.jspecify.annotations.NullMarked;
