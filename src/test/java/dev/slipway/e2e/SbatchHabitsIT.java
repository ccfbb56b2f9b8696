package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What people who come from sbatch take for granted. */
class SbatchHabitsIT {
  @Test
  void submitCarriesAnExportedVariableAndOutputGoesToANewDirectoryUnderTheFilesName() {
    String submit =
        "d=$(mktemp -d) && cat >$d/my_run.sh && COLOUR=teal kubectl slurm submit --parsable --export=ALL,COLOUR $d/my_run.sh; rm -r $d";
    String script = "#!/bin/sh\n#SBATCH -o logs/%u/%x.out\necho $COLOUR\n";
    Job job =
        new Job(
            "default",
            Sandbox.execute(script, Sandbox.command(List.of("run"), "sh", "-c", submit)).ok());

    assertThat(job.succeeds().outputPath()).endsWith("/logs/usera/my_run.sh.out");
    assertThat(job.output()).isEqualTo("teal");
  }

  @Test
  void aKeyThatTheHeaderExportsReachesTheScriptAndNotTheObject() {
    String script = "#!/bin/sh\n#SBATCH --export=ALL,API_KEY=made-up-12345\necho $API_KEY | rev\n";
    ProcessBuilder submit =
        Sandbox.command(List.of("run"), "kubectl", "slurm", "submit", "--parsable");
    Job job = new Job("default", Sandbox.execute(script, submit).ok());

    job.succeeds();

    assertThat(job.output()).isEqualTo("54321-pu-edam");
    assertThat(job.resource().get().getSpec().toString())
        .contains("API_KEY")
        .doesNotContain("made-up");
  }

  @Test
  void aScriptRunsInTheDirectoryThatItsSetupMakes() {
    String directory = "$SCRATCH/" + Job.unique("made");
    Job job =
        Job.run(
            "made",
            "{workingDir: %1$s, setup: mkdir -p %1$s, script: {inline: \"#!/bin/sh\\npwd\"}}"
                .formatted(directory));

    job.succeeds();

    assertThat(job.output()).endsWith(directory.replace("$SCRATCH", ""));
  }

  @Test
  void whatPythonPrintsIsInTheLogAtOnceAndExecInAScriptHasTheElementsVariables() {
    String python = "/opt/python/bin/python -c \"import time; print('step', 1); time.sleep(300)\"";
    Job command = Job.run("live", "command: [sh, -c, '%s']".formatted(python.replace("'", "''")));
    Job script =
        Job.run(
            "live",
            "array: {matrix: {LR: [low]}}\nscript:\n  inline: |\n    #!/bin/sh\n    " + python);

    command.prints("step 1", 1);
    Plugin.awaitLog(script.namespace(), script.name(), "step 1");
    script.reaches(now -> now.array() != null && now.array().running() != null);

    assertThat(Plugin.slurm("exec", script.name(), "--", "printenv", "LR").ok()).isEqualTo("low");
    command.delete();
    script.delete();
  }
}
