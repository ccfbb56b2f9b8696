/** The reconciler of Kubernetes' own Jobs. */
@NullMarked
package dev.slipway.operator.batchjob;

import org.jspecify.annotations.NullMarked;
