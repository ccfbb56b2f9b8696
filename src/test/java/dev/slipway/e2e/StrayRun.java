package dev.slipway.e2e;

import dev.slipway.api.Phase;
import dev.slipway.run.JobDirectory;
import java.util.UUID;

/** A run whose batch script a test starts itself, as a controller that has crashed might. */
record StrayRun(JobDirectory directory) {
  /** An id that Slurm does not know. */
  static final String FORGOTTEN = "999999";

  /** A copy of a queued job's own files, under a key that the operator does not follow. */
  static StrayRun of(String spec) {
    Job job = Job.run("stray", "sbatchArgs: [--begin=now+3600]\n" + spec);
    StrayRun copy = new StrayRun(JobDirectory.at(job.reaches(Phase.Queued).directory())).copy();
    job.delete();
    return copy;
  }

  /** The copy has a state directory of its own, since the operator clears the spool in this one. */
  StrayRun copy() {
    JobDirectory copy = new JobDirectory("/home/usera/stray-" + UUID.randomUUID(), directory.key());
    Job.shell(
        """
        set -e; mkdir -p %1$s/{records,spool} %2$s; cp -r %3$s %1$s/records
        sed -i 's|^state=.*|state=%1$s|' %4$s
        """
            .formatted(copy.stateDir(), copy.path(), directory.records(), copy.batch()));
    return new StrayRun(copy);
  }

  /** Runs the batch script to its end, with these variables too, and returns its exit code. */
  int startAs(String jobId, String... variables) {
    return Sandbox.login(
            "bash",
            "-c",
            "cd %s; env SLURM_JOB_ID=%s %s bash %s >>%s/slurm.log 2>&1"
                .formatted(
                    directory.path(),
                    jobId,
                    String.join(" ", variables),
                    directory.batch(),
                    directory.records()))
        .exitCode();
  }

  /** Runs a script among the run's records. */
  String shell(String script) {
    return Job.shell("cd " + directory.records() + " && " + script);
  }
}
