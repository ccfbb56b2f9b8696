package dev.slipway.run;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where one run keeps its files on the cluster; docs/architecture.md has the layout.
 *
 * @param stateDir the login's state directory, expanded
 * @param key the run's name there: NAMESPACE.NAME.RUNID
 */
public record JobDirectory(String stateDir, String key) {
  /** The version of the layout that new runs are staged in. Each run records its own. */
  public static final int FORMAT = 2;

  private static final String JOBS = "/jobs/";
  private static final int LONGEST_NAME = 63;

  /** A batch script's path in format 2, or in format 1. */
  private static final Pattern BATCH =
      Pattern.compile("/(?:records/([^/]+\\.[0-9a-f]{16})|jobs/([^/]+)/\\.slipway)/batch");

  public static String key(String namespace, String name, String runId) {
    return namespace + "." + name.substring(0, Math.min(name.length(), LONGEST_NAME)) + "." + runId;
  }

  /** The inverse of {@link #path}. */
  public static JobDirectory at(String path) {
    int jobs = path.lastIndexOf(JOBS);
    if (jobs < 0) {
      throw new IllegalArgumentException("\"" + path + "\" is not a job's directory");
    }
    return new JobDirectory(path.substring(0, jobs), path.substring(jobs + JOBS.length()));
  }

  /** The key of the run whose batch script a command line names, or null if it names none. */
  public static @Nullable String keyIn(String commandLine) {
    Matcher batch = BATCH.matcher(commandLine);
    return !batch.find() ? null : batch.group(batch.group(1) != null ? 1 : 2);
  }

  public String namespace() {
    return key.substring(0, key.indexOf('.'));
  }

  /** The default working directory, which is the workload's to fill or to empty. */
  public String path() {
    return stateDir + JOBS + key;
  }

  /** Where a new run's records go. Those of format 1 are in {@code .slipway} under its path. */
  public String records() {
    return stateDir + "/records/" + key;
  }

  /** The script that sbatch is given for a new run. Its path is how the run is found in Slurm. */
  public String batch() {
    return records() + "/batch";
  }

  /** The run's own copy of {@code spec.source}. */
  public String source() {
    return path() + "/source";
  }

  /** Where the namespace's builds are kept, each under its digest. */
  public String builds() {
    return stateDir + "/builds/" + namespace();
  }

  public String logs() {
    return path() + "/logs";
  }

  /** The file that the job touches when it has news. */
  public String spool() {
    return stateDir + "/spool/" + key;
  }

  /** The environment and files, which may hold secrets and are removed when the run ends. */
  public String secrets() {
    return stateDir + "/secrets/" + key;
  }
}
