package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The signal to save reaches the trainer once, whatever started it, and its helpers live on. */
class SignalsIT {
  private static final String SAVE =
      """
      import signal, subprocess, sys, time
      heard = []
      for name in ("SIGUSR2", "SIGTERM"):
          signal.signal(getattr(signal, name), lambda number, frame: heard.append(number))
      helper = subprocess.Popen(["sleep", "600"])
      batches = None
      if "loader" in sys.argv:
          import torch.utils.data
          batches = iter(torch.utils.data.DataLoader(range(1000), num_workers=2))
      print("ready", flush=True)
      while not heard:
          time.sleep(0.1)
      time.sleep(2)
      for _ in range(10 if batches else 0):
          next(batches)
      print("SAVED after", len(heard), "signal; helper", helper.poll(), flush=True)
      helper.kill()
      """;

  static final String SAVES_UNDER_A_SHELL =
      """
      command: [sh, -c, 'sh -c "trap ''sleep 1; echo SAVED; exit'' USR2; echo ready; while :; do sleep 0.1; done"; echo after']
      """;

  private static String script;

  @BeforeAll
  static void writeTrainer() {
    script = "/home/usera/" + Job.unique("save") + ".py";
    Sandbox.loginWithInput("usera", SAVE, "tee", script).ok();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      checkpoint: {} | [/opt/python/bin/torchrun, SAVE, loader]
      suspend: false | [/opt/python/bin/torchrun, SAVE]
      checkpoint: {} | [/opt/python/bin/accelerate, launch, --cpu, SAVE]
      checkpoint: {} | [bash, -c, 'PYTHON SAVE; echo after']
      suspend: false | [bash, -c, 'trap "echo bye" EXIT; sh -c "PYTHON SAVE; true"; echo after']
      checkpoint: {} | [bash, -c, 'trap : USR2; PYTHON SAVE; echo after']
      checkpoint: {} | [bash, -c, 'PYTHON SAVE & trap "kill -USR2 $!" USR2; wait; wait; echo after']
      """)
  void onCancel(String field, String command) {
    Job job =
        Job.run(
            "saving",
            field
                + "\ncommand: "
                + command.replace("PYTHON", Sandbox.PYTHON).replace("SAVE", script));
    job.prints("ready", 1);

    Plugin.slurm("cancel", job.name()).ok();

    job.fails("Cancelled");
    assertThat(job.logs()).contains("SAVED after 1 signal; helper None");
    assertThat(job.logs().contains("\nafter")).isEqualTo(command.contains("echo after"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"suspend", "delete", "requeue"})
  void underANestedScriptOnAnyOtherStop(String stop) {
    String wrapper = "/home/usera/" + Job.unique("train") + ".sh";
    Sandbox.loginWithInput("usera", "python3 " + script + "\necho after\n", "tee", wrapper).ok();
    Job job =
        Job.run("nested", "checkpoint: {}\ncommand: [bash, -c, 'bash " + wrapper + "; true']");
    job.prints("ready", 1);
    SlurmJobStatus status = job.status();

    switch (stop) {
      case "suspend" -> job.suspend(true);
      case "delete" -> job.resource().delete();
      default -> Job.shell("scontrol requeuehold " + status.jobId());
    }

    Job.until("it saves", () -> Job.logs(status.directory()), logs -> logs.contains("\nafter"));
    job.delete();
    assertThat(Job.logs(status.directory())).contains("SAVED after 1 signal; helper None");
  }

  @Test
  void beforeTheTimeLimitInAContainer() {
    Job job =
        Job.run(
            "wrapped",
            """
            image: %s
            timeLimit: 10
            checkpoint: {beforeSeconds: 120}
            """
                    .formatted(Sandbox.image())
                + SAVES_UNDER_A_SHELL);
    job.prints("ready", 1);

    Job.shell("scontrol update TimeLimit=2 JobId=" + job.status().jobId());

    job.fails("TimeLimit");
    assertThat(job.logs()).containsSubsequence("SAVED", "after");
  }
}
