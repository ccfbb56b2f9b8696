/** Keeps a Workload for each job that Kueue admits. */
@NullMarked
package dev.slipway.operator.kueue;

import org.jspecify.annotations.NullMarked;
