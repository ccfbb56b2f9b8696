package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Looking at a cluster and at a sweep, and acting on some of its elements. */
class PluginSweepsIT {
  @Test
  void infoShowsThePartitionsAndAsksSlurmOnceForAllWhoAsk() throws IOException {
    try (Cluster cluster = Cluster.with("info", "limits: {pollSeconds: 3600}")) {
      String in = "--namespace=" + cluster.name();
      cluster.shows("Connected");
      String first = slurm("info", in, "-o", "json").ok();
      JsonNode main = new ObjectMapper().readTree(first).at("/clusters/0/partitions/0");
      cluster.run("busy", "{command: [sleep, '600'], gpusPerNode: 1}").prints("rank 0", 1);

      assertThat(main.toString())
          .matches(
              "\\{\"name\":\"main\",\"default\":true,\"maxTime\":\"[^\"]+\",\"nodes\":4,\"idleNodes\":\\d,\"gpus\":\\[\\{\"type\":\"\\w*\",\"total\":8,\"free\":\\d}]}");
      assertThat(slurm("info", in, "-o", "json").ok()).isEqualTo(first);
      assertThat(slurm("info", in).ok())
          .containsPattern("main \\(default\\) .* \\d of 8")
          .contains("urgent");
      assertThat(mistake("info", in, "--cluster=nowhere")).contains("No SlurmCluster named");
    }
  }

  @Test
  void aSweepsFailuresAreShownReadCancelledAndRunAgain() {
    Job job =
        Job.run(
            "sweep",
            """
            array: {matrix: {CODE: ["0", "3", "wait"], SEED: ["1", "2"]}}
            command: [sh, -c, 'echo "seed $SEED"; test $CODE = wait && exec sleep 600; exit $CODE']
            """);
    job.reaches(
        status ->
            status.array() != null
                && "2-3".equals(status.array().failed())
                && "4-5".equals(status.array().running()));

    assertThat(slurm("cancel", job.name(), "--index", "0,4").ok()).endsWith("element 4 cancelled");
    assertThat(mistake("cancel", job.name(), "--index", "1"))
        .contains("no waiting or running element 1");
    job.reaches(
        status -> "2-4".equals(status.array().failed()) && "5".equals(status.array().running()));
    assertThat(slurm("status", job.name()).ok())
        .containsPattern("INDEX +CODE +SEED +STATE +CAUSE +EXIT CODE")
        .containsPattern("\n3 +3 +2 +Failed +Error +3 +1\n")
        .containsPattern("\n5 +wait +2 +Running");
    assertThat(seeds(job.name(), "--failed"))
        .containsExactly(
            "[index 2 rank 0] seed 1", "[index 3 rank 0] seed 2", "[index 4 rank 0] seed 1");
    assertThat(seeds(job.name(), "--index=0,5"))
        .containsExactly("[index 0 rank 0] seed 1", "[index 5 rank 0] seed 2");

    Job again = new Job("default", slurm("rerun", job.name(), "--failed").ok());
    again.reaches(
        status ->
            status.array() != null
                && "2-3".equals(status.array().failed())
                && "4".equals(status.array().running()));
    assertThat(again.status().array().succeeded()).isNull();
    List.of(job, again).forEach(one -> one.resource().delete());
  }

  @Test
  void oneElementsLogIsReadWithoutListingTheOthers() {
    Job job = Job.run("wide", "{array: {indices: 0}, command: [echo, seed 0]}");
    String logs = job.succeeds().directory() + "/logs";
    // More than a listing may hold, as in an array of 25,000 elements.
    Job.shell("mkdir %1$s/index-1; cd %1$s/index-1; seq 100001 | xargs touch".formatted(logs));

    assertThat(seeds(job.name(), "--index=0")).containsExactly("[index 0 rank 0] seed 0");
    Job.shell("rm -r " + logs);
  }

  @Test
  void aSubmissionThatWaitsSaysHowItEnded() {
    Sandbox.Result result = slurm("submit", "--wait", "-p", "nope", "--wrap", "hostname");

    assertThat(result.exitCode()).isOne();
    assertThat(result.stderr()).contains("Failed (Rejected)", "invalid partition specified: nope");
  }

  private static List<String> seeds(String job, String flag) {
    return slurm("logs", job, flag).ok().lines().filter(line -> line.contains("] seed")).toList();
  }
}
