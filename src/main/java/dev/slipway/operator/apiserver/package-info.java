/** The aggregated API behind the plugin. */
@NullMarked
package dev.slipway.operator.apiserver;

import org.jspecify.annotations.NullMarked;
