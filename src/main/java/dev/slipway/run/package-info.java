/** A run's directory on the cluster, and its records. */
@NullMarked
package dev.slipway.run;

import org.jspecify.annotations.NullMarked;
