/** Quarkus wiring: reconcilers, metrics and health. */
@NullMarked
package dev.slipway.operator;

import org.jspecify.annotations.NullMarked;
