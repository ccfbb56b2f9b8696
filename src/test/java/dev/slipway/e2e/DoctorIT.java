package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What a first job at a new site would trip on. SiteFindingsTest has the rest of the wording. */
class DoctorIT {
  @Test
  void theJobProvesThePathInAnImageAndIsRemoved() {
    try (Cluster cluster = Cluster.with("trial", "setup: export TOKEN=hunter2")) {
      assertThat(
              slurm("doctor", "-n", cluster.name(), "--job", "--image=registry:5000/busybox").ok())
          .containsPattern("ok +job +job [0-9]+ ran on node\\[")
          .doesNotContain("hunter2", "PRIVATE KEY");
      Job.until(
          "the job is removed",
          () -> Sandbox.kubectl("get", "sj", "-o", "name", "-n", cluster.name()).ok(),
          String::isEmpty);
    }
  }

  @Test
  void noexecIsNamedByDoctorAndByAJob() {
    try (Cluster cluster = Cluster.with("noexec", "stateDir: /run/noexec-disk/NAMESPACE")) {
      assertThat(slurm("doctor", "-n", cluster.name(), "--job").stdout())
          .containsPattern("FAILED state directory .* is mounted noexec")
          .containsPattern("FAILED job .* is mounted noexec");
      assertThat(
              cluster
                  .run("script", "script: {inline: \"#!/bin/sh\\ntrue\"}")
                  .fails("Error")
                  .failure()
                  .logTail())
          .contains("noexec");
    }
  }

  @Test
  void aStateDirectoryThatNodesDoNotShareIsFound() {
    try (Cluster cluster = Cluster.with("local", "stateDir: /var/tmp/NAMESPACE")) {
      Sandbox.Result result = slurm("doctor", "-n", cluster.name(), "--job");

      assertThat(result.exitCode()).isOne();
      assertThat(result.stdout())
          .contains(
              "is local to the login node", "FAILED job", "may not share the state directory");
    }
  }

  @Test
  void aForbiddenRequeueAndARuntimeInAModuleAreFoundAndTheirFixesWork() {
    Account account =
        Account.with(
            "strict",
            "PATH=~/bin:$PATH; . /usr/share/modules/init/bash; module use /etc/modulefiles");
    account.shell(
        """
        mkdir bin && install /dev/stdin bin/sbatch <<'END'
        #!/bin/bash
        [[ " $* " != *' --requeue '* ]] || { echo 'sbatch: error: --requeue is not allowed here' >&2; exit 1; }
        exec /usr/bin/sbatch --no-requeue "$@"
        END
        """);
    try (Cluster cluster = account.cluster("runtime: PodmanHpc")) {
      String in = "--namespace=" + cluster.name();
      assertThat(slurm("doctor", in).stdout())
          .contains(
              "FAILED requeue",
              "add requeue to spec.drop",
              "FAILED runtime",
              "`module load podman-hpc`");

      Sandbox.kubectl(
              "patch",
              "slurmcluster",
              cluster.name(),
              "--type=merge",
              "-p",
              "spec: {drop: [requeue], setup: module load podman-hpc}")
          .ok();

      Job.until("the fixes count", () -> slurm("doctor", in).exitCode(), code -> code == 0);
      assertThat(slurm("doctor", in, "--image=registry:5000/busybox").stdout())
          .containsPattern("ok +job ")
          .contains("Requeue=0");
    }
  }
}
