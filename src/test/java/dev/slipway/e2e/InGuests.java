package dev.slipway.e2e;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** Needs a site that is up with SANDBOX_KERNEL=guest. */
@Tag("guest")
@Retention(RetentionPolicy.RUNTIME)
@interface InGuests {}
