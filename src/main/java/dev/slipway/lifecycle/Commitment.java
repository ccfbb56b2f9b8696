package dev.slipway.lifecycle;

import dev.slipway.api.SlurmJob;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cluster and account that a job stays with. The write that guards sbatch puts them in
 * annotations, which outlive a backup. A tenant can write those, so they only choose among what the
 * namespace has.
 */
public record Commitment(String cluster, String user) {
  /** All that the write sets beside the run id. */
  public static final List<String> ANNOTATIONS =
      List.of(SlurmJob.STAGED, SlurmJob.STAGED_ON, SlurmJob.STAGED_AS, SlurmJob.STAGED_SPEC);

  /** Null for a job that may still go anywhere. */
  public static @Nullable Commitment of(SlurmJob job) {
    String cluster = job.status().cluster();
    String user = job.status().user();
    String runId = RunId.of(job);
    if (cluster == null && runId != null && runId.equals(job.annotation(SlurmJob.STAGED))) {
      cluster = job.annotation(SlurmJob.STAGED_ON);
      user = job.annotation(SlurmJob.STAGED_AS);
    }
    return cluster == null || user == null ? null : new Commitment(cluster, user);
  }

  /** The annotations of a job whose directory has been made there. */
  static Map<String, String> staged(SlurmJob job, Observation.Placement placement) {
    String runId = RunId.current(job);
    return annotations(runId, runId, placement.cluster(), placement.user(), SpecDigest.of(job));
  }

  /**
   * The annotations that make an object a new job, with a run of its own that is yet to be staged.
   */
  static Map<String, String> anew(SlurmJob job) {
    return annotations(RunId.fresh(job), "", "", "", "");
  }

  private static Map<String, String> annotations(
      String runId, String staged, String cluster, String user, String spec) {
    return Map.of(
        SlurmJob.RUN_ID,
        runId,
        SlurmJob.STAGED,
        staged,
        SlurmJob.STAGED_ON,
        cluster,
        SlurmJob.STAGED_AS,
        user,
        SlurmJob.STAGED_SPEC,
        spec);
  }
}
