package dev.slipway.e2e;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Stops or changes a part of the site, so it runs alone. CI gives such tests sites of their own.
 */
@Tag("disruptive")
@Isolated
@Retention(RetentionPolicy.RUNTIME)
@interface Disruptive {}
