package dev.slipway.operator.slurmjob;

import dev.slipway.api.SlurmJob;
import dev.slipway.operator.JobIndex;
import dev.slipway.run.JobDirectory;
import dev.slipway.site.RemoteState;
import dev.slipway.site.SiteClient;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which login tracks which object's run. It goes by the object, so whatever becomes of that
 * object's access, login or key, the work that is pending for it can be withdrawn.
 */
final class TrackedObjects {
  private record Tracking(String uid, SiteClient client, JobDirectory directory) {}

  private final Map<String, Tracking> byName = new ConcurrentHashMap<>();

  /** Has this login, and no other, track the job. */
  RemoteState track(SlurmJob job, SiteClient client, JobDirectory directory) {
    Tracking now = new Tracking(job.getMetadata().getUid(), client, directory);
    Tracking before = byName.put(JobIndex.name(job), now);
    if (before != null && !before.equals(now)) {
      letGo(job, before);
    }
    return client.track(directory, job.status().jobId() != null && !job.status().finished());
  }

  void withdraw(SlurmJob job) {
    Tracking before = byName.remove(JobIndex.name(job));
    if (before != null) {
      letGo(job, before);
    }
  }

  /** The object is gone. */
  void abandon(SlurmJob job) {
    Tracking before = byName.remove(JobIndex.name(job));
    if (before != null) {
      before.client.abandon(before.directory, job.getMetadata().getName());
    }
  }

  /** Another UID means that the object was replaced, and its deletion was never seen. */
  private static void letGo(SlurmJob job, Tracking before) {
    if (before.uid.equals(job.getMetadata().getUid())) {
      before.client.forget(before.directory.key());
    } else {
      before.client.abandon(before.directory, job.getMetadata().getName());
    }
  }
}
