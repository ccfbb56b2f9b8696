package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.e2e.Plugin.Running;
import dev.slipway.run.JobDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A researcher's day: submit, check, wait, read the logs, fetch the results, cancel. */
class PluginIT {
  private static final String NAMESPACE = "default";

  @TempDir Path local;

  @Test
  void scriptsAreSubmittedWithSbatchsFlagsAndTheirOwnOutputIsTheLog() throws IOException {
    Path script = local.resolve("My Run.sh");
    Files.writeString(
        script,
        """
        #!/bin/bash
        #SBATCH -n 1 --error=err-%j.txt
        echo "$SLURM_NTASKS tasks in $PWD with $1"
        echo complaint >&2
        exit 3
        """);
    String first = slurm("submit", "--parsable", "--wrap=true").ok();
    String job =
        slurm(
                "submit",
                "-n",
                "2",
                "-n",
                NAMESPACE,
                "-t2h",
                "-o",
                "out-%j.txt",
                "-o",
                "name",
                "-D",
                "$SCRATCH",
                "-d",
                "afterok:" + first,
                script.toString(),
                "--é")
            .ok();
    assertThat(job).startsWith("slurmjob.slipway.dev/my-run-");
    Sandbox.Result waited = slurm("wait", job);
    assertThat(waited.exitCode()).isEqualTo(3);
    assertThat(waited.stdout()).startsWith(job + " Failed (Error)");
    assertThat(waited.stdout() + waited.stderr()).doesNotContain("\033");
    assertThat(slurm("logs", job).ok())
        .isEqualTo("2 tasks in /home/usera/scratch with --é\ncomplaint");
  }

  @Test
  void runningScriptsCanBeEnteredMeasuredSignalledAndCancelled() {
    String job =
        Plugin.create(
            NAMESPACE,
            "script",
            """
            timeLimit: 10m
            env: [{name: GREETING, value: hello}]
            script:
              inline: |
                #!/bin/bash
                trap 'echo heard' USR1
                echo up
                while :; do sleep 0.2; done
            """);
    Plugin.awaitLog(NAMESPACE, job, "up\n");
    assertThat(slurm("exec", job, "--", "sh", "-c", "echo $GREETING $PWD").ok())
        .isEqualTo("hello " + new Job(NAMESPACE, job).status().directory());
    assertThat(slurm("top", job, "--no-headers").ok()).matches("<none> +batch +node\\d .*Mi");
    slurm("signal", job, "USR1").ok();
    Plugin.awaitLog(NAMESPACE, job, "heard");
    assertThat(slurm("wait", job, "--timeout=1s").stderr()).contains("timed out");
    try (Running waiting = Running.onTerminal("kubectl slurm wait " + job)) {
      waiting.expect(" of 00:10:00");
      assertThat(slurm("cancel", job).ok()).endsWith("cancelled");
      assertThat(waiting.exitCode()).isNotZero();
      assertThat(waiting.output()).contains("Running on node", "\033[31mFailed (Cancelled)");
    }
    assertThat(slurm("logs", job).ok()).contains("up\nheard");
    assertThat(mistake("exec", job, "--", "true")).contains("is not running");
  }

  @Test
  void logsWaitForTheJobAndFollowItAcrossRequeues() {
    String job =
        Plugin.create(
            NAMESPACE,
            "follow",
            """
            suspend: true
            tasks: 2
            restart: {when: [Error], limit: 1}
            roles:
              - name: head
                placement: First
                command: [sh, -c, 'seq 3; until [ -e spoke ]; do sleep 0.1; done; [ -n "$SLURM_RESTART_COUNT" ]']
              - {name: worker, placement: Rest, command: [sh, -c, 'printf "no line end"; touch spoke']}
            """);
    try (Running logs = Running.slurm("logs", "-f", job)) {
      logs.expect("waiting for " + job);
      Sandbox.kubectl(
              "patch", "slurmjob", job, "--type=merge", "-p", "{\"spec\":{\"suspend\":false}}")
          .ok();
      assertThat(logs.exitCode()).isZero();
      assertThat(logs.output())
          .contains(
              "[rank 0 head] 3\n",
              "[rank 1 worker] no line end\n",
              "[slurm] srun: ",
              "[attempt 1 rank 0 head] 3\n");
    }
    assertThat(slurm("logs", job, "--rank=0", "--tail=2").ok()).isEqualTo("2\n3");
    assertThat(slurm("logs", job, "--role=worker", "--attempt=0").ok().lines())
        .isNotEmpty()
        .allMatch(line -> line.startsWith("[rank 1 worker] "));
    assertThat(mistake("logs", job, "--rank=2")).contains("no log of that rank");
  }

  @Test
  void portForwardWaitsForTheJobAndGoesOnAcrossARestart() {
    Job job = Job.named("served");
    int port = 29_000 + new Random().nextInt(1000);
    job.create(
        """
        suspend: true
        restart: {when: [Error], limit: 1, inPlace: true}
        command:
          - sh
          - -c
          - |
            socat TCP-LISTEN:%d,bind=127.0.0.1,fork,reuseaddr SYSTEM:'echo attempt $SLIPWAY_ATTEMPT' &
            until rm stop 2>/dev/null; do sleep 0.2; done
            kill $!; exit 1
        """
            .formatted(port));
    try (Running forward = Running.slurm("port-forward", job.name(), ":" + port)) {
      forward.expect(job.name() + ": ");
      job.suspend(false);
      forward.expect("-> " + port);
      String local = forward.output().replaceAll("(?s).*from (\\S+) ->.*", "TCP:$1");

      for (String answer : List.of("attempt 0", "attempt 1")) {
        Job.until(
            answer, () -> Sandbox.run("socat", "-u", local, "-").stdout().strip(), answer::equals);
        Job.shell("touch " + job.status().directory() + "/stop");
      }

      assertThat(forward.exitCode()).isOne();
      assertThat(forward.output()).contains("nothing to forward to").doesNotContain("slipway-gate");
    }
  }

  @Test
  void arraysAreReadByIndex() {
    String job =
        Plugin.create(
            NAMESPACE,
            "array",
            "array: {indices: '4-5'}\ncommand: [echo, 'I am $(SLURM_ARRAY_TASK_ID)']");
    assertThat(slurm("logs", "-f", job).ok())
        .contains("[index 4 rank 0] I am 4", "[index 5 rank 0] I am 5");
    assertThat(slurm("logs", job, "--index=5").ok()).contains("I am 5").doesNotContain("I am 4");
  }

  @Test
  void logsLargerThanAnyHeapStreamAndTheirTailIsFoundFromTheEnd() {
    String job = Plugin.create(NAMESPACE, "large", "command: ['true']");
    slurm("wait", job).ok();
    String log = new Job(NAMESPACE, job).status().outputPath();
    // Holes cost no disk. Reading all of a terabyte would outlast the test.
    String write = "truncate -s $1 $0 && printf '\\nlast line\\n' >>$0";
    Sandbox.login("sh", "-c", write, log, "1G").ok();
    assertThat(Sandbox.run("sh", "-c", "kubectl slurm logs $0 --rank 0 | wc -c", job).ok())
        .isEqualTo("" + ((1 << 30) + 11));
    Sandbox.login("sh", "-c", write, log, "1T").ok();
    try {
      assertThat(slurm("logs", job, "--rank=0", "--tail=1").ok()).isEqualTo("last line");
      assertThat(Sandbox.run("sh", "-c", "kubectl slurm logs $0 | head -c 5", job).stderr())
          .isEmpty();
    } finally {
      Sandbox.login("rm", log).ok();
    }
  }

  @Test
  void filesAndFoldersAreFetched() throws IOException {
    String job =
        Plugin.create(
            NAMESPACE,
            "results",
            """
            command:
              - sh
              - -c
              - mkdir -p 'out/a b/empty'; seq 900000 >'out/a b/é.txt'; touch out/run; chmod +x out/run; ln -s run out/link; mkfifo out/pipe
            """);
    slurm("wait", job).ok();
    Sandbox.Result copied = slurm("cp", job + ":out", local.toString());
    assertThat(copied.ok()).isEmpty();
    assertThat(copied.stderr()).hasLineCount(1).contains("left out \"pipe\"");
    assertThat(
            Sandbox.run(
                    "sh",
                    "-c",
                    "seq 900000 | cmp - \"$0\"/out/a*/*.txt && ls \"$0\"/out/a*",
                    local.toString())
                .ok())
        .isEqualTo("empty\né.txt");
    assertThat(local.resolve("out/run")).isEmptyFile().isExecutable();
    assertThat(Files.readSymbolicLink(local.resolve("out/link"))).hasToString("run");
    try (Running copy =
        Running.onTerminal("kubectl slurm cp '" + job + ":out/a b/é.txt' " + local + "/renamed")) {
      assertThat(copy.exitCode()).isZero();
      assertThat(copy.output()).contains("####] 100%");
    }
    assertThat(Files.readAllLines(local.resolve("renamed"))).hasSize(900_000);
    String rest =
        "kubectl get --raw \"$0/files?path=out/a%20b/%C3%A9.txt&from=6188888%20FILE%206188895%20$1%20\"";
    String path = "/apis/subresources.slipway.dev/v1alpha1/namespaces/default/slurmjobs/" + job;
    long modified =
        Files.getLastModifiedTime(local.resolve("renamed")).toInstant().getEpochSecond();
    assertThat(Sandbox.run("sh", "-c", rest, path, "" + modified).ok()).isEqualTo("900000");
    assertThat(Sandbox.run("sh", "-c", rest, path, "1").stdout()).isEmpty();
    assertThat(mistake("cp", job + ":out", "-")).contains("only a file can be printed");
    assertThat(mistake("cp", job + ":nothing", local.toString())).contains("no such file");
  }

  @Test
  void renderShowsWhatIsSentAndNoSecret() {
    String name = Job.unique("rendered");
    Sandbox.kubectl("create", "secret", "generic", name, "--from-literal=TOKEN=hunter2-hunter2")
        .ok();
    String manifest =
        new Job(NAMESPACE, name)
            .manifest(
                "command: ['true']\ntimeLimit: 2h30m\nenvFrom: [{secretRef: {name: "
                    + name
                    + "}}]");
    String rendered = Plugin.slurmWithInput(manifest, "render", "-f", "-").ok();
    assertThat(rendered)
        .startsWith("sbatch ")
        .contains("--time=02:30:00")
        .doesNotContain("hunter2");
    Sandbox.apply(manifest).ok();
    slurm("wait", name).ok();
    String directory = new Job(NAMESPACE, name).status().directory();
    String runId = directory.substring(directory.lastIndexOf('.') + 1);
    for (String record : List.of("batch", "launch.json")) {
      String path = JobDirectory.at(directory).records() + "/" + record;
      assertThat(rendered.replace("RUN-ID", runId))
          .contains("==> " + path + " <==\n" + Sandbox.login("cat", path).ok());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nodes: 2             | 0 | would be accepted: to start at
          partition: nowhere   | 1 | would be refused: invalid partition
          sbatchArgs: [--wait] | 1 | --wait is not allowed
          nodse: 2             | 1 | unknown field "spec.nodse"
          """)
  void checkGivesTheSitesVerdict(String field, int exitCode, String words) {
    Sandbox.Result verdict =
        Plugin.slurmWithInput(
            new Job(NAMESPACE, "checked").manifest("command: [hostname]\n" + field),
            "check",
            "-f",
            "-");
    assertThat(verdict.stdout() + verdict.stderr()).hasLineCount(1).contains(words);
    assertThat(verdict.exitCode()).isEqualTo(exitCode);
  }

  @Test
  void doctorPassesTheSandboxAndGivesTheFixElsewhere() {
    assertThat(slurm("doctor").ok())
        .contains("usera", "state directory", "init", "Apptainer")
        .doesNotContain("FAILED");
    Sandbox.Result outsider = slurm("doctor", "-n", "kube-public");
    assertThat(outsider.exitCode()).isEqualTo(1);
    assertThat(outsider.stdout()).contains("FAILED access", "fix: have the namespace added");
  }

  @Test
  void doctorWaitsForTheInitOfANewClusterAndReplacesOneThatIsDamaged() {
    String state = Job.shell("mktemp -d ~/state-XXXX");
    try (Cluster cluster = Cluster.with("new", "stateDir: " + state)) {
      cluster.shows("Connected");
      assertThat(slurm("doctor", "-n", cluster.name()).ok()).contains("intact in " + state);

      Job.shell("rm " + state + "/init/*/*/bin/slipway-init");

      assertThat(slurm("doctor", "-n", cluster.name()).ok()).contains("intact in " + state);
    }
  }

  @Test
  void kubectlCompletesCommandsAndJobs() {
    String job = Plugin.create(NAMESPACE, "completed", "command: ['true']\nsuspend: true");
    assertThat(Sandbox.kubectl("__complete", "slurm", "po").ok()).isEqualTo("port-forward\n:4");
    assertThat(Sandbox.kubectl("__complete", "slurm", "logs", "-n", NAMESPACE, "compl").ok())
        .contains(job);
    assertThat(mistake("logs", "no-such-job"))
        .isEqualTo(
            "Error from server (NotFound): slurmjobs.slipway.dev \"no-such-job\" not found\n");
    new Job(NAMESPACE, job).resource().delete();
  }
}
