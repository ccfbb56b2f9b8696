/** The reconciler of SlurmClusters. */
@NullMarked
package dev.slipway.operator.cluster;

import org.jspecify.annotations.NullMarked;
