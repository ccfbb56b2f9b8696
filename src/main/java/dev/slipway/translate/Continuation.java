package dev.slipway.translate;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import org.jspecify.annotations.Nullable;

/** Whether a job can go on in the directory of the one that its {@code continueFrom} names. */
public final class Continuation {
  private Continuation() {}

  /** Why it cannot start yet, or null if it can. Throws {@link InvalidJob} if it never can. */
  public static @Nullable String obstacle(
      String name, @Nullable SlurmJob earlier, String cluster, String user) {
    String which = "SlurmJob \"" + name + "\"";
    if (earlier == null) {
      return "Waiting for " + which + ", which does not exist yet.";
    }
    SlurmJobStatus status = earlier.status();
    String fault = null;
    if (earlier.getSpec().array() != null || status.array() != null) {
      fault = "is an array";
    } else if (!SourceFolder.worksInIt(earlier.getSpec())) {
      fault = "does not run in a copy of a source";
    } else if (!isOver(earlier)) {
      return "Waiting for " + which + " to end.";
    } else if (status.directory() == null) {
      fault = "never got as far as a directory";
    } else if (!cluster.equals(status.cluster()) || !user.equals(status.user())) {
      fault = "ran as " + status.user() + " on " + status.cluster();
    }
    if (fault != null) {
      throw new InvalidJob("spec.continueFrom: " + which + " " + fault);
    }
    return null;
  }

  /** Whether nothing of that job will run from now on. */
  public static boolean isOver(SlurmJob job) {
    return job.status().finished() || job.status().recordedOutcome() != null;
  }
}
