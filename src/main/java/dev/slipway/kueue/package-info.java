/** Pure: a SlurmJob's Workload, and what Kueue's decisions mean for it. */
@NullMarked
package dev.slipway.kueue;

import org.jspecify.annotations.NullMarked;
