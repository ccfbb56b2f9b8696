/** The aggregated API behind the plugin. */
@NullMarked
package dev.slipway.operator.subresources;

import org.jspecify.annotations.NullMarked;
