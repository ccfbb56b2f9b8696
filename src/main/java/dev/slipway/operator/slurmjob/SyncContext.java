package dev.slipway.operator.slurmjob;

import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.Hold;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.site.SiteClient;
import dev.slipway.site.SiteFacts;
import dev.slipway.translate.Sources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link JobSync} needs from outside. */
interface SyncContext {
  /** Where the job runs, or would. */
  Destination destinationOf(SlurmJob job);

  /** Another job of the same namespace. */
  @Nullable SlurmJob sibling(SlurmJob job, String name);

  /** The jobs that name this one in dependsOn. */
  List<SlurmJob> dependents(SlurmJob job);

  /** The jobs of this one's namespace that have a continueFrom. */
  List<SlurmJob> continuing(SlurmJob job);

  default Hold holdOn(SlurmJob job) {
    return Hold.NONE;
  }

  Sources sources(SlurmJob job);

  void recordEvents(SlurmJob job, List<JobEvent> events);

  void statusChanged(SlurmJob before, SlurmJob after);

  /** Whether there is a login for a job. */
  sealed interface Destination {}

  /** There is one, and it has answered. */
  record Connected(ClusterAccess access, SiteClient client, SiteFacts facts)
      implements Destination {}

  /** There is none yet; a null blocker means that one is connecting. */
  record Unconnected(@Nullable BlockingCondition blocker) implements Destination {}
}
