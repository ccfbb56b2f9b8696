/** The program that a job's batch script becomes. */
@NullMarked
package dev.slipway.init.job;

import org.jspecify.annotations.NullMarked;
