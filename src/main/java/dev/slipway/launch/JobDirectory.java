package dev.slipway.launch;

import org.jspecify.annotations.Nullable;

/**
 * Where one run keeps its files on the cluster; docs/architecture.md has the layout.
 *
 * @param stateDir the login's state directory, expanded
 * @param key the run's name there: NAMESPACE.NAME.RUNID
 */
public record JobDirectory(String stateDir, String key) {
  /** The version of the layout. Each directory records the one it was written in. */
  public static final String FORMAT = "1";

  private static final String JOBS = "/jobs/";
  private static final String BATCH = "/.slipway/batch";
  private static final int LONGEST_NAME = 63;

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
    int end = commandLine.indexOf(BATCH);
    int jobs = commandLine.lastIndexOf(JOBS, end);
    return end < 0 || jobs < 0 ? null : commandLine.substring(jobs + JOBS.length(), end);
  }

  public String namespace() {
    return key.substring(0, key.indexOf('.'));
  }

  public String path() {
    return stateDir + JOBS + key;
  }

  /** Slipway's own files, apart from what the workload writes beside them. */
  public String own() {
    return path() + "/.slipway";
  }

  /** The script that sbatch is given. Its path is how the run is found in Slurm. */
  public String batch() {
    return path() + BATCH;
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
