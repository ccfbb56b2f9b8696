package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A researcher who holds only slipway-user, and has no login, takes a PyTorch project through a
 * day.
 */
class WorkingDayIT {
  private static final String USER = Job.unique("researcher");

  @TempDir Path project;

  private Sandbox.Result slurm(String... words) {
    return Sandbox.execute(
        "",
        Sandbox.command(List.of("run", "kubectl", "slurm", "--as=" + USER), words)
            .directory(project.toFile()));
  }

  private Sandbox.Result train(String... options) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "run", "--setup", "export PATH=/opt/python/bin:$PATH", "--fetch", "out/*.json"));
    words.addAll(List.of(options));
    words.addAll(List.of("--", "python", "-m", "lab.train"));
    return slurm(words.toArray(String[]::new));
  }

  @Test
  void sheRunsEditsSweepsRerunsTheFailuresAndFetchesTheMetrics() throws IOException {
    Sandbox.kubectl("create", "rolebinding", USER, "--clusterrole=slipway-user", "--user=" + USER)
        .ok();
    Sandbox.run("cp", "-r", "src/test/resources/lab-project/.", project.toString()).ok();
    Path trainer = project.resolve("lab/train.py");
    Path metrics = project.resolve("out/lr-0.1.json");

    assertThat(train("-N2", "--gpus-per-node", "1").ok()).contains("trained 20 steps on 2 ranks");
    assertThat(metrics).content().contains("\"steps\": 20, \"ranks\": 2");

    Files.writeString(trainer, Files.readString(trainer).replace("STEPS = 20", "STEPS = 30"));
    assertThat(train("-N2").ok()).contains("trained 30 steps on 2 ranks");
    assertThat(metrics).content().contains("\"steps\": 30");

    String sweep = Job.unique("rates");
    Sandbox.Result swept = train("--name", sweep, "--sweep", "LR=0.01,50");
    assertThat(swept.exitCode()).as(swept.toString()).isOne();
    assertThat(project.resolve(sweep + "/0/out/lr-0.01.json")).exists();
    assertThat(slurm("status", sweep).ok())
        .containsPattern("\n0 +0.01 +Succeeded")
        .containsPattern("\n1 +50 +Failed +Error +1 ")
        .containsPattern("\nMemory +[1-9][0-9]+Mi");
    assertThat(slurm("logs", sweep, "--failed").ok())
        .contains("diverged with LR=50")
        .doesNotContain("trained");

    // The rerun has the folder as it was for the sweep, whatever has become of it here.
    Files.delete(trainer);
    String again = slurm("rerun", sweep, "--failed").ok();
    assertThat(slurm("wait", again).exitCode()).isOne();
    assertThat(new Job("default", again).status().array())
        .isEqualTo(new SlurmJobStatus.Elements(null, "1", null, null));
    assertThat(slurm("logs", again).ok()).contains("diverged with LR=50");

    assertThat(slurm("ls", sweep + ":0/out").ok()).contains("lr-0.01.json");
    slurm("cp", sweep + ":*/out/*.json", "fetched").ok();
    assertThat(project.resolve("fetched/0/out/lr-0.01.json"))
        .content()
        .contains("\"steps\": 30, \"ranks\": 1");
  }
}
