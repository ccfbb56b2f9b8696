/** The reconciler of SlurmJobs. */
@NullMarked
package dev.slipway.operator.slurmjob;

import org.jspecify.annotations.NullMarked;
