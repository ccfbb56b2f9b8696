package dev.slipway.lifecycle;

/** A Kubernetes Event for a job's owner. */
public record JobEvent(boolean warning, String reason, String message) {}
