package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * An sbatch that misbehaves, for the jobs of userb whose names say how, in front of the real one.
 */
class FlakySbatchIT {
  private static final String SPEC = "command: [sh, -c, 'echo $SLURM_JOB_ID >>runs']";

  @BeforeAll
  static void install() {
    Sandbox.loginWithInput(
            "userb",
            """
        #!/bin/bash
        first() { mkdir "${!#}.$1" 2>/dev/null; }
        case $* in
          *name=landed-*) /usr/bin/sbatch "$@" >/dev/null; echo 'sbatch: error: Socket timed out on send/recv operation' >&2; exit 1 ;;
          *name=dropped-*) first dropped "$@" && kill -KILL $PPID $$ ;;
          *name=limited-*) test -e ~/limit-lifted || { echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2; exit 1; } ;;
        esac
        exec /usr/bin/sbatch "$@"
        """,
            "bash",
            "-c",
            "mkdir -p flaky; cat >flaky/draft; chmod +x flaky/draft; mv flaky/{draft,sbatch}; rm -f limit-lifted; echo 'PATH=~/flaky:$PATH' >>.profile")
        .ok();
    // This has the profile read again.
    Plugin.slurm("doctor", "--namespace=team-b").ok();
  }

  private static void ranOnce(Job job) {
    SlurmJobStatus status = job.succeeds();
    assertThat(Sandbox.loginAs("userb", "cat", status.directory() + "/runs").ok())
        .isEqualTo(status.jobId());
    assertThat(Sandbox.login("squeue", "-h", "-t", "all", "-o", "%i", "-n", job.name()).ok())
        .isEqualTo(status.jobId());
  }

  @Test
  void aJobThatWasAcceptedThoughSbatchFailedIsAdopted() {
    Job job = Job.named("landed").in("team-b").create("sbatchArgs: [--begin=now+5]\n" + SPEC);

    job.reaches(Phase.Queued);

    ranOnce(job);
  }

  @Test
  void aCallThatDiedUnansweredIsRepeatedOnlyAfterASearch() {
    Job job = Job.named("dropped").in("team-b").create(SPEC);

    job.waitsFor("SubmitUnconfirmed");

    ranOnce(job);
  }

  @Test
  void aSubmitLimitIsWaitedOut() {
    Job job = Job.named("limited").in("team-b").create(SPEC);
    assertThat(job.waitsFor("SubmitDeferred").message()).contains("AssocMaxSubmitJobLimit");

    Sandbox.loginAs("userb", "touch", "limit-lifted").ok();

    ranOnce(job);
  }
}
