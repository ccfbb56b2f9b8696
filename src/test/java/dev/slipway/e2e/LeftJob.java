package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A job that the release has left behind. Its workload adds ELEMENT.ATTEMPT to the file "runs",
 * prints "began", may wait for an exit code in the file "go", and prints "ended kept".
 *
 * @param id what Slurm called it before the upgrade, if Slurm had it
 */
record LeftJob(Job job, String directory, String records, String id) {

  void hasBegun(String run) {
    Job.until(job.name() + " begins " + run, this::runs, runs -> runs.contains(run));
  }

  void isHeld() {
    Job.until(
        job.name() + " is held",
        () -> Job.shell("squeue -h -o %T,%Q -j " + id),
        "PENDING,0"::equals);
  }

  void suspendAsTheReleaseDoes() {
    Job.shell(": >%s/suspend && scancel --signal=TERM %s".formatted(records, id));
  }

  void mayExitWith(int code) {
    Job.shell("echo %d >%s/go".formatted(code, directory));
  }

  /** Spares the test the wait that Slurm imposes on a job that is requeued or has a begin time. */
  void mayStartNow() {
    Job.shell("scontrol update StartTime=now JobId=" + id);
  }

  List<String> runs() {
    return Sandbox.login("cat", directory + "/runs").stdout().lines().toList();
  }

  /** A second submission would lose the start claim and run nothing, so Slurm is asked too. */
  List<String> idsInSlurm() {
    return Job.shell(
            "set -eo pipefail; { squeue -h -t all -o %F -n NAME; sacct -nXP -S now-1hour -o JobID --name NAME; } | cut -d_ -f1 | sort -u"
                .replace("NAME", job.name()))
        .lines()
        .toList();
  }

  String plugin(String command, String... arguments) {
    return Sandbox.execute(
            "",
            Sandbox.command(
                List.of("run", "kubectl", "slurm", command, "-n", job.namespace()), arguments))
        .ok();
  }

  /** What holds for every job once it has ended, up to its deletion. */
  void endedAfter(List<String> runs, String lastOutput) throws IOException {
    SlurmJobStatus status = job.status();
    assertThat(status.directory()).isEqualTo(directory);
    assertThat(plugin("logs", job.name(), status.array() == null ? "--tail=9" : "--index=3"))
        .contains(lastOutput);
    Path copy = Files.createTempFile("runs", "");
    try {
      plugin("cp", job.name() + ":runs", copy.toString());
      assertThat(Files.readAllLines(copy)).isEqualTo(runs);
    } finally {
      Files.delete(copy);
    }
    isDeleted();
    assertThat(runs()).isEqualTo(runs);
  }

  void isDeleted() {
    job.delete();
    assertThat(Sandbox.login("ls", directory.replace("/jobs/", "/secrets/")).stderr())
        .contains("No such file");
  }
}
