/** What the plugin and the aggregated API agree on. */
@NullMarked
package dev.slipway.transfer.stream;

import org.jspecify.annotations.NullMarked;
