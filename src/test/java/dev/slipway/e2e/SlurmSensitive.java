package dev.slipway.e2e;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** Depends on what Slurm prints or does, so CI runs it again on the oldest release. */
@Tag("slurm-sensitive")
@Retention(RetentionPolicy.RUNTIME)
@interface SlurmSensitive {}
