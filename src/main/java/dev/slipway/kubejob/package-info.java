/**
 * Pure: a Kubernetes Job to the SlurmJob that runs it, and that SlurmJob's status back to the Job.
 */
@NullMarked
package dev.slipway.kubejob;

import org.jspecify.annotations.NullMarked;
