package dev.slipway.lifecycle;

import dev.slipway.remote.RemoteOperation;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A decision before it is spelt out as a status.
 *
 * @param shown null to leave the stored one as it is
 */
record Transition(
    @Nullable PhaseAndReason shown, @Nullable Action action, @Nullable Duration again) {
  static final Transition WAIT = new Transition(null, null, null);
  static final Transition LOOK = request(new RemoteOperation.Look());

  static Transition show(@Nullable PhaseAndReason shown) {
    return new Transition(shown, null, null);
  }

  static Transition act(Action action) {
    return new Transition(null, action, null);
  }

  static Transition request(RemoteOperation operation) {
    return act(new Action.Request(operation));
  }

  Transition showing(@Nullable PhaseAndReason other) {
    return new Transition(other, action, again);
  }
}
