package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.operator.logins.AccessRules;
import dev.slipway.operator.logins.SelfService;
import dev.slipway.site.gate.VerbRefused;
import dev.slipway.site.sessions.Refusal;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;

/** A refusal, which the caller gets as a Kubernetes Status. */
final class ApiError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Kubernetes' names for them. */
  enum Reason {
    BadRequest(400),
    Unauthorized(401),
    Forbidden(403),
    NotFound(404),
    MethodNotAllowed(405),
    Conflict(409),
    TooManyRequests(429),
    InternalError(500),
    ServiceUnavailable(503);

    final int code;

    Reason(int code) {
      this.code = code;
    }
  }

  private final Reason reason;

  ApiError(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  static ApiError of(Exception failure) {
    if (failure instanceof ApiError known) {
      return known;
    }
    Reason reason;
    if (failure instanceof Refusal refusal) {
      reason =
          switch (refusal.kind()) {
            case MISSING -> Reason.NotFound;
            case FORBIDDEN -> Reason.Forbidden;
            case CONFLICT -> Reason.Conflict;
            case BUSY -> Reason.TooManyRequests;
          };
    } else if (failure instanceof SelfService.TooManyTries) {
      reason = Reason.TooManyRequests;
    } else if (failure instanceof VerbRefused || failure instanceof AccessRules.NoAccess) {
      reason = Reason.Forbidden;
    } else if (failure instanceof IOException || failure instanceof KubernetesClientException) {
      reason = Reason.ServiceUnavailable;
    } else {
      reason =
          failure instanceof IllegalArgumentException ? Reason.BadRequest : Reason.InternalError;
    }
    return new ApiError(reason, requireNonNullElse(failure.getMessage(), failure.toString()));
  }

  Reason reason() {
    return reason;
  }

  Status status() {
    return new StatusBuilder()
        .withStatus("Failure")
        .withCode(reason.code)
        .withReason(reason.name())
        .withMessage(getMessage())
        .build();
  }
}
