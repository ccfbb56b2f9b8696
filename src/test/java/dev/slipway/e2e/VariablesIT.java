package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What a job finds when it starts: its variables, mounts, working directory and setup. */
class VariablesIT {
  @Test
  void eachElementOfTheSweepHasItsOwnValuesAndTheDirectoryThatSetupMade() {
    Job job = Job.example("sweep.yaml", "grid");
    String scratch = Job.shell("bash -lc 'echo $SCRATCH' | tail -1");

    assertThat(job.succeeds().array().succeeded()).isEqualTo("0-5");
    assertThat(job.logs().lines().filter(line -> line.startsWith("training")))
        .hasSize(6)
        .element(3)
        .isEqualTo(
            "training with --lr=0.01 --seed=1 in %1$s/grid/lr0.01-seed1, cache %1$s/hf"
                .formatted(scratch));
  }

  @Test
  void aContainerAndAScriptFindAnotherJobsDirectoryAndValuesThatExpand() {
    String outside = "/home/usera/" + Job.unique("data");
    Job.shell("mkdir " + outside + " && echo mounted >" + outside + "/file");
    Job first = Job.run("prepare", "command: [sh, -c, 'echo prepared >out']");
    String common =
        """
        dependsOn: [{name: %s, directoryVariable: PREPARED}]
        env: [{name: OUT, value: $PREPARED/out, expand: true}, {name: PLAIN, value: $HOME}]
        array: {matrix: {image: [a, b c, d]}, indices: "1"}
        """
            .formatted(first.name());
    String report = "echo \"$(cat \"$OUT\") $image $PLAIN $PYTHONUNBUFFERED\"";
    Job container =
        Job.run(
            "container",
            common
                + """
                image: %s
                mounts: [{path: %s, mountPath: /mnt/data}]
                command: [sh, -c, 'cat /mnt/data/file; %s']
                """
                    .formatted(Sandbox.image(), outside.replace("/home/usera", "~"), report));
    Job script = Job.run("script", common + "script:\n  inline: |\n    #!/bin/sh\n    " + report);

    container.succeeds();
    assertThat(container.logs()).endsWith("mounted\nprepared b c $HOME 1\n");
    assertThat(Job.shell("cat " + script.succeeds().outputPath() + "/slurm-*_1.out"))
        .isEqualTo("prepared b c $HOME 1");
  }

  @Test
  void aVariableThatIsNotSetOnTheClusterIsNamed() {
    String env = "env: [{name: A, value: $NOWHERE/a, expand: true}]";
    Job command = Job.run("unset", "{command: ['true'], " + env + "}");
    Job script = Job.run("unset", "{script: {inline: '#!/bin/sh'}, " + env + "}");
    Job mount =
        Job.run(
            "unset",
            "{command: ['true'], image: %s, mounts: [{path: $NOWHERE/a}]}"
                .formatted(Sandbox.image()));

    String why = "$NOWHERE/a names $NOWHERE, which is not set on the cluster";
    assertThat(command.fails("Error").message()).contains("the variable A: " + why);
    assertThat(script.fails("Error").failure().logTail()).contains("the variable A: " + why);
    assertThat(mount.fails("Error").message()).contains("mounts: " + why);
  }

  @Test
  void theSitesSetupRunsFirstAndADroppedOneIsAWarningAndALineInTheLog() {
    String own = "setup: 'export ORDER=\"$ORDER job\"'";
    String site = "setup: export ORDER=site";
    try (Cluster plain = Cluster.with("setup", "{" + site + "}");
        Cluster aws = Cluster.with("aws", "{profile: aws, " + site + "}")) {
      String command = "{command: [printenv, ORDER], " + own + "}";
      String script = "{script: {inline: \"#!/bin/sh\\nprintenv ORDER\"}, " + own + "}";
      List<Job> kept = List.of(plain.run("command", command), plain.run("script", script));
      List<Job> dropped = List.of(aws.run("command", command), aws.run("script", script));

      for (Job job : kept) {
        job.succeeds();
        assertThat(job.output()).endsWith("site job");
      }
      for (Job job : dropped) {
        job.succeeds();
        assertThat(job.output()).endsWith("site");
        assertThat(Plugin.slurm("logs", "-n", job.namespace(), job.name()).ok())
            .contains("warning: the job's setup does not run. The site does not accept setup");
        assertThat(
                Sandbox.kubectl(
                        "events",
                        "-n",
                        job.namespace(),
                        "--types=Warning",
                        "--for=sj/" + job.name())
                    .ok())
            .contains("SiteAdjusted", "does not accept setup");
      }
    }
  }
}
