package dev.slipway.lifecycle;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.attempt.Cause;
import dev.slipway.remote.Reason;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a job from running besides its own spec, as a quota does. The job is treated as if it
 * were suspended, and its object is left as its owner wrote it.
 *
 * @param why null if nothing does
 */
public record Hold(@Nullable String why) {
  public static final Hold NONE = new Hold(null);

  SlurmJob on(SlurmJob job) {
    if (why == null) {
      return job;
    }
    SlurmJob suspended = new SlurmJob();
    suspended.setMetadata(job.getMetadata());
    suspended.setSpec(job.getSpec().with(spec -> spec.put("suspend", true)));
    suspended.setStatus(job.getStatus());
    return suspended;
  }

  Transition explain(Transition next) {
    PhaseAndReason shown = next.shown();
    return why != null && shown != null && Cause.Suspended.name().equals(shown.reason())
        ? next.showing(PhaseAndReason.of(Phase.Suspended, Reason.WaitingForAdmission, why))
        : next;
  }
}
