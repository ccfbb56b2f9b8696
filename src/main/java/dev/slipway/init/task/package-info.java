/** One task's way from srun to the workload. */
@NullMarked
package dev.slipway.init.task;

import org.jspecify.annotations.NullMarked;
