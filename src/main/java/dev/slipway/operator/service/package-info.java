/** Carries out the plans of SlurmServices. */
@NullMarked
package dev.slipway.operator.service;

import org.jspecify.annotations.NullMarked;
