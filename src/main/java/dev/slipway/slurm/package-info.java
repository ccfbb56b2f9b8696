/** Slurm's vocabulary as values. */
@NullMarked
package dev.slipway.slurm;

import org.jspecify.annotations.NullMarked;
