package dev.slipway.lifecycle;

import dev.slipway.api.SlurmJobStatus;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one sync of a job comes to.
 *
 * @param status equal to the stored one when there is nothing to write
 * @param again when to look again, even if nothing happens
 */
public record Decision(
    SlurmJobStatus status,
    @Nullable Action action,
    List<JobEvent> events,
    @Nullable Duration again) {
  public Decision doing(@Nullable Action other, @Nullable Duration thenAgain) {
    return new Decision(status, other, events, thenAgain);
  }
}
