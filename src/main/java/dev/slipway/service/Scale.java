package dev.slipway.service;

import dev.slipway.api.SlurmServiceSpec;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How many replicas a service is to have.
 *
 * @param neededAt when the load last called for so many
 */
public record Scale(int replicas, Instant neededAt) {
  /**
   * Grows at once, and shrinks after {@code idleSeconds}.
   *
   * @param load the requests in flight or held, or null if no gateway says
   */
  public Scale next(SlurmServiceSpec spec, @Nullable Integer load, Instant now) {
    SlurmServiceSpec.Scaling scaling = spec.scaling();
    if (scaling == null) {
      return new Scale(spec.replicas(), now);
    }
    int present = within(scaling, replicas);
    int needed =
        load == null
            ? present
            : within(scaling, -Math.floorDiv(-load, scaling.targetConcurrency()));
    boolean idled = !now.isBefore(neededAt.plusSeconds(scaling.idleSeconds()));
    return needed >= present || idled ? new Scale(needed, now) : new Scale(present, neededAt);
  }

  private static int within(SlurmServiceSpec.Scaling scaling, int count) {
    return Math.max(scaling.minReplicas(), Math.min(scaling.maxReplicas(), count));
  }
}
