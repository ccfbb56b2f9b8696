package dev.slipway.operator;

import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.translate.Sources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link JobSync} needs from outside. */
interface SyncContext {
  ClusterAccess accountOf(SlurmJob job) throws AccessRules.NoAccess;

  /** Another job of the same namespace. */
  @Nullable SlurmJob sibling(SlurmJob job, String name);

  Sources sources(SlurmJob job);

  void recordEvents(SlurmJob job, List<JobEvent> events);

  void statusChanged(SlurmJob before, SlurmJob after);
}
