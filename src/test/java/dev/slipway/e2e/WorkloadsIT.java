package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.Manual;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The examples with real frameworks. */
class WorkloadsIT {
  private static List<String> logsOf(String example) throws IOException {
    return logsOf(example, "");
  }

  /** Applies an example, waits for it to succeed, and returns its logs' lines as "FILE:LINE". */
  private static List<String> logsOf(String example, String moreSpec) throws IOException {
    Sandbox.kubectl("delete", "--ignore-not-found", "-f", "examples/" + example + ".yaml").ok();
    Sandbox.apply(Files.readString(Path.of("examples", example + ".yaml")) + moreSpec).ok();
    SlurmJobStatus status = new Job("default", example).reaches(SlurmJobStatus::finished);
    String logs =
        Sandbox.login("sh", "-c", "cd \"$0\"/logs/attempt-0 && grep -H '' *", status.directory())
            .stdout();
    assertThat(status.phase()).as("%s%n%s", status.message(), logs).isEqualTo(Phase.Succeeded);
    return logs.lines().toList();
  }

  private static List<String> eachRank(int ranks, String line) {
    return IntStream.range(0, ranks)
        .mapToObj(rank -> ("rank-#.log:" + line).replace("#", "" + rank))
        .toList();
  }

  @Test
  void pyTorchSumsOverTwoNodesOfTwoTasksEvenWhereTheirNamesMapToLoopback() throws IOException {
    assertThat(logsOf("all-reduce", "  exclude: node[1-2]\n"))
        .containsAll(eachRank(4, "rank # of 4: sum 10"));
  }

  @Test
  void theReadmesJobRuns() {
    String manifest = Manual.manifests(Path.of("README.md")).get(0);
    try (KubeJob job = KubeJob.named("readme")) {
      Sandbox.apply(manifest.replace("{name: hello}", "{name: " + job.name() + "}")).ok();

      job.completes();

      assertThat(job.slurmJob().logs().lines()).contains(job.name());
    }
  }

  @Test
  void ddpSharesGradientsWithATaskForEachDevice() throws IOException {
    assertThat(logsOf("ddp"))
        .contains(
            "rank-0.log:rank 0 on device 0: slope 2.500",
            "rank-1.log:rank 1 on device 1: slope 2.500",
            "rank-2.log:rank 2 on device 0: slope 2.500",
            "rank-3.log:rank 3 on device 1: slope 2.500");
  }

  @Test
  void torchrunNeedsNoFlags() throws IOException {
    assertThat(logsOf("torchrun"))
        .contains("rank-0.log:worker 0 of 4: sum 10", "rank-1.log:worker 3 of 4: sum 10");
  }

  @Test
  void accelerateIsToldItsPlace() throws IOException {
    assertThat(logsOf("accelerate")).containsAll(eachRank(2, "process # of 2: sum 3"));
  }

  @Test
  void raysHeadIsTheServiceAndItsWorkerRunsTheDriversTask() throws IOException {
    assertThat(logsOf("ray")).contains("rank-0.driver.log:the task ran on a worker");
  }

  @Test
  void jaxInitializesWithNoArguments() throws IOException {
    assertThat(logsOf("jax")).containsAll(eachRank(2, "process # of 2: sum 3"));
  }

  @Test
  void mpiWorksUnderPmi2() throws IOException {
    assertThat(logsOf("mpi")).containsAll(eachRank(4, "rank # of 4: sum 10"));
  }

  @Test
  void everyRoleReachesTheServiceAtTheAddressThatItAnnounced() throws IOException {
    assertThat(logsOf("roles"))
        .contains(
            "rank-0.dpnode.log:welcome, dpnode 0",
            "rank-1.worker.log:welcome, worker 0 of node 0",
            "rank-3.dpnode.log:welcome, dpnode 1",
            "rank-5.worker.log:welcome, worker 1 of node 1",
            "service.log:registered dpnode 1");
    assertThat(new Job("default", "roles").status().coordinator()).matches("node\\d:\\d+");
  }

  @Test
  void theJobCompletesWithItsHeadAndTheWorkersScratchOutputIsKept() throws IOException {
    assertThat(logsOf("head-and-workers"))
        .contains("rank-0.head.log:sum of squares: 285")
        .filteredOn(line -> line.contains(".worker.log:squaring"))
        .hasSize(9);
  }

  @Test
  void aServiceThatNeverAnnouncesFailsTheJobWithThatReason() {
    Job job =
        Job.run(
            "mute",
            """
            nodes: 2
            command: ["true"]
            coordinator:
              command: [sleep, "60"]
              timeoutSeconds: 2
              announce: {fdVariable: FD, format: HostColonPort}
            """);

    assertThat(job.fails("Error").message()).contains("the coordinator service to announce");
  }
}
