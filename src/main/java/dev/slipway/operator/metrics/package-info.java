/** What the operator tells Prometheus. */
@NullMarked
package dev.slipway.operator.metrics;

import org.jspecify.annotations.NullMarked;
