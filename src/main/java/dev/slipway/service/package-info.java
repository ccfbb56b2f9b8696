/**
 * Pure: which replicas a SlurmService submits, drains and cancels, and what its gateway is told.
 */
@NullMarked
package dev.slipway.service;

import org.jspecify.annotations.NullMarked;
