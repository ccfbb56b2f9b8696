package dev.slipway.lifecycle;

import dev.slipway.api.SlurmJob;
import dev.slipway.run.JobDirectory;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The id that keys a job's directory. Its second half ties it to one namespace and name, so a copy
 * of a manifest under another name cannot take over the run.
 */
public final class RunId {
  private RunId() {}

  /**
   * The id that this object gives itself. It depends on the UID or seed alone, so retries agree.
   */
  static String fresh(SlurmJob job) {
    return seal(
        job,
        digest(
            Objects.requireNonNullElseGet(
                job.annotation(SlurmJob.RUN_SEED), job.getMetadata()::getUid),
            10));
  }

  /**
   * The id in the object's annotation, unless it is of another name, or of an earlier object with
   * another spec.
   */
  public static @Nullable String of(SlurmJob job) {
    String id = job.annotation(SlurmJob.RUN_ID);
    if (id == null || !id.matches("[0-9a-f]{16}") || !id.equals(seal(job, id.substring(0, 10)))) {
      return null;
    }
    boolean arriving = job.status().directory() == null && !id.equals(fresh(job));
    return arriving && SpecDigest.differs(job, job.annotation(SlurmJob.STAGED_SPEC)) ? null : id;
  }

  /** The id that the job has, or is about to be given. */
  public static String current(SlurmJob job) {
    String id = of(job);
    return id != null ? id : fresh(job);
  }

  /** The key of the job's directory, which need not exist yet. */
  public static String key(SlurmJob job) {
    String directory = job.status().directory();
    return directory != null
        ? directory.substring(directory.lastIndexOf('/') + 1)
        : JobDirectory.key(
            job.getMetadata().getNamespace(), job.getMetadata().getName(), current(job));
  }

  /** Whether this very object records that its directory was made. */
  public static boolean staged(SlurmJob job) {
    return job.status().directory() != null
        || (!inherited(job) && fresh(job).equals(job.annotation(SlurmJob.STAGED)));
  }

  /** Whether the id came from an earlier object, as after a restore from a backup. */
  static boolean inherited(SlurmJob job) {
    String id = of(job);
    return id != null && !id.equals(fresh(job));
  }

  private static String seal(SlurmJob job, String stem) {
    return stem
        + digest(
            job.getMetadata().getNamespace() + "/" + job.getMetadata().getName() + "/" + stem, 6);
  }

  private static String digest(String text, int digits) {
    return DigestUtils.sha256Hex(text).substring(0, digits);
  }
}
