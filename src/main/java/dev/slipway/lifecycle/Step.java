package dev.slipway.lifecycle;

import dev.slipway.launch.Order;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A decision before it is spelt out as a status.
 *
 * @param verdict null to leave the stored one as it is
 */
record Step(@Nullable Verdict verdict, @Nullable Action action, @Nullable Duration again) {
  static final Step WAIT = new Step(null, null, null);

  static Step show(@Nullable Verdict verdict) {
    return new Step(verdict, null, null);
  }

  static Step act(Action action) {
    return new Step(null, action, null);
  }

  static Step tell(Order order) {
    return act(new Action.Tell(order));
  }

  Step showing(@Nullable Verdict shown) {
    return new Step(shown, action, again);
  }
}
