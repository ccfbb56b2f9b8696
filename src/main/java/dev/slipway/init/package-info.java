/**
 * The decisions of {@code slipway-init}: ranks, coordinator and binding. Every task pays for what
 * runs here, so the code avoids lambdas, streams, regular expressions and {@code String.format},
 * whose first use costs a JVM tens of milliseconds. Text is bytes, one to a char.
 */
@NullMarked
package dev.slipway.init;

import org.jspecify.annotations.NullMarked;
