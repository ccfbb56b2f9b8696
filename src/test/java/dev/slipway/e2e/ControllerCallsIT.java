package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The calls of Slurm that a job's own batch script makes. */
class ControllerCallsIT {
  /** Loses the first request as a restarting controller does, and passes the others on. */
  private static final String FLAKY =
      """
      #!/bin/bash
      if mkdir "$0.lost" 2>/dev/null; then echo "${0##*/}: error: %s" >&2; exit 1; fi
      PATH=${PATH#*:} exec "${0##*/}" "$@"
      """;

  static void breakOnce(String bin, String program, String complaint) {
    Sandbox.loginWithInput(
            "usera", FLAKY.formatted(complaint), "install", "/dev/stdin", bin + "/" + program)
        .ok();
  }

  @Test
  void passingErrorsAreRetriedAndAProfilesFiltersReachOnlyTheTasks() {
    String bin = Job.shell("mktemp -d ~/flaky-XXXX");
    breakOnce(bin, "srun", "Unable to confirm allocation for job 1: Unexpected message received");
    breakOnce(bin, "scancel", "Kill job error on job id 1: Connection reset by peer");
    breakOnce(bin, "scontrol", "Zero Bytes were transmitted or received");
    Job job =
        Job.run(
            "flaky",
            """
            timeLimit: 10
            checkpoint: {signal: USR2, beforeSeconds: 120}
            restart: {when: [TimeLimit]}
            sbatchArgs: ['--export=ALL,SCANCEL_PARTITION=other,SQUEUE_STATES=nonsense,PATH=%s:%s']
            command:
              - sh
              - -c
              - |
                test -e saved && exec printenv SCANCEL_PARTITION SQUEUE_STATES
                trap 'touch saved; exit' USR2
                echo ready; while :; do sleep 0.1; done
            """
                .formatted(bin, Job.shell("printenv PATH")));
    job.prints("ready", 1);

    Job.shell("scontrol update TimeLimit=2 JobId=" + job.status().jobId());

    assertThat(job.succeeds().restarts()).isOne();
    assertThat(job.output()).endsWith("other\nnonsense");
    assertThat(Job.shell("cd " + bin + "; echo *.lost"))
        .isEqualTo("scancel.lost scontrol.lost srun.lost");
  }
}
