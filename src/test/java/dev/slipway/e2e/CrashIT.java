package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.operator.slurmjob.FragileOperator;
import dev.slipway.run.JobDirectory;
import dev.slipway.site.Intercepted;
import dev.slipway.site.JobCall;
import dev.slipway.site.LoginNode;
import dev.slipway.site.Transport;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.GateNode;
import dev.slipway.site.gate.InitBundle;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Crashes the operator before and after every outside call, against the real API server, sshd and
 * Slurm. The sandbox's own operator is stopped meanwhile.
 */
@Disruptive
class CrashIT {
  /** Each run of the workload leaves a line. It ends with 7 once there is the named file. */
  private static final String WORKLOAD =
      "echo ${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID} >>runs; until [ -e %s ]; do sleep 0.2; done; exit 7";

  /** Stories mostly wait for Slurm, so more are told at once than JUnit has threads. */
  private static final int AT_ONCE = 8;

  private static final String LATER = "sbatchArgs: [--begin=now+3600]\n";

  private static LoginNode node;
  private static Transport ssh;
  private static Transport shells;
  private static ExecutorService tellers;

  enum Kind {
    SCRIPT(1, "script: {inline: \"#!/bin/sh\\n%s\"}"),
    COMMAND(1, "command: [sh, -c, '%s']"),
    ARRAY(2, "array: {indices: 0-1}\ncommand: [sh, -c, '%s']");

    final int runs;
    private final String fields;

    Kind(int runs, String fields) {
      this.runs = runs;
      this.fields = fields;
    }

    String spec(String awaitedFile) {
      return "env: [{name: KEPT_WITH, value: the secrets}]\n"
          + fields.formatted(WORKLOAD.formatted(awaitedFile));
    }
  }

  enum Mishap {
    CRASH_BEFORE,
    CRASH_AFTER,
    ANSWER_LOST
  }

  @BeforeAll
  static void takeOver() throws IOException {
    Sandbox.stop("operator");
    ssh = SshLogins.as("usera");
    shells = SshLogins.as("usera");
    tellers = Executors.newFixedThreadPool(AT_ONCE);
    node =
        new GateNode(
            new Gate(ssh, true, Gate.PATIENCE),
            InitBundle.read(Path.of("target/slipway-init")),
            (verbs, took) -> {},
            InstantSource.system());
    operator(FragileOperator.Hook.NONE, node).act();
  }

  @AfterAll
  static void handBack() {
    tellers.shutdownNow();
    shells.close();
    ssh.close();
    Sandbox.start("operator");
  }

  private static FragileOperator operator(FragileOperator.Hook hook, LoginNode through) {
    return new FragileOperator(Sandbox.client(), through, hook);
  }

  private static synchronized String shell(String script) {
    try (Transport.Command command = shells.start("bash")) {
      try (OutputStream stdin = command.stdin()) {
        stdin.write(script.getBytes(UTF_8));
      }
      return new String(command.stdout().readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One job's story, in which one named call meets with one mishap. */
  private static final class Story implements FragileOperator.Hook {
    final Set<String> calls = new LinkedHashSet<>();
    final String doomed;
    final Mishap mishap;
    final Kind kind;
    LoginNode through = node;
    FragileOperator operator;
    Job job;
    String directory;

    Story(Kind kind, String doomed, Mishap mishap) {
      this.kind = kind;
      this.doomed = doomed;
      this.mishap = mishap;
    }

    @Override
    public void around(String name, Runnable call) {
      boolean strikes = calls.add(name) && name.equals(doomed);
      if (!strikes || mishap != Mishap.CRASH_BEFORE) {
        call.run();
      }
      if (strikes && mishap == Mishap.ANSWER_LOST) {
        throw new UncheckedIOException(new IOException("the connection dropped"));
      } else if (strikes) {
        throw new FragileOperator.Crash();
      }
    }

    Story begin(String spec) {
      job = Job.run("crash", spec);
      operator = operator(this, through);
      return this;
    }

    /** Runs the operator, and starts it afresh after a crash, until the job is as wanted. */
    SlurmJob until(Predicate<SlurmJob> wanted) {
      AtomicReference<SlurmJob> latest = new AtomicReference<>();
      await(job.name() + " " + mishap + " " + doomed)
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(100))
          .atMost(Job.PATIENCE)
          .until(
              () -> {
                latest.set(job.resource().get());
                directory = latest.get() == null ? directory : latest.get().status().directory();
                if (wanted.test(latest.get())) {
                  return true;
                }
                try {
                  operator.decide(latest.get());
                  operator.act();
                } catch (FragileOperator.Crash crash) {
                  operator = operator(this, through);
                }
                return false;
              });
      return latest.get();
    }

    SlurmJobStatus until(Phase phase) {
      SlurmJobStatus status =
          until(now -> now.status().phase() == phase || now.status().finished()).status();
      assertThat(status.phase()).as(status.message()).isEqualTo(phase);
      return status;
    }

    void delete() {
      job.resource().delete();
      until(Objects::isNull);
    }

    List<String> inSlurm(String states) {
      return shell("squeue -h -o %F -t " + states + " -n " + job.name())
          .lines()
          .distinct()
          .toList();
    }

    /** Slurm was given one job, has none left, and the secrets are gone. */
    void leftNothingAfter(int runs) {
      Job.until("an empty queue", () -> inSlurm("PD,R,CG"), List::isEmpty);
      List<String> ids = inSlurm("all");
      assertThat(ids).hasSize(1);
      assertThat(
              shell("cat " + directory + "/runs; ls " + JobDirectory.at(directory).secrets())
                  .lines())
          .hasSize(runs * kind.runs)
          .allMatch(ids::contains);
    }
  }

  private static void submit(Story story) {
    assertThat(story.begin(story.kind.spec(".")).until(Phase.Failed).exitCode()).isEqualTo(7);
    story.leftNothingAfter(1);
  }

  private static void cancel(Story story) {
    story
        .begin(story.kind.spec("end"))
        .until(
            now ->
                story.directory != null
                    && now.status().phase() == Phase.Running
                    && shell("cat " + story.directory + "/runs").lines().count()
                        == story.kind.runs);
    story.delete();
    story.leftNothingAfter(1);
  }

  private static void suspend(Story story) {
    String id = story.begin(LATER + story.kind.spec(".")).until(Phase.Queued).jobId();
    story.job.suspend(true);
    story.until(
        now ->
            now.status().phase() == Phase.Suspended
                && shell("squeue -h -o %Q -j " + id).equals("0"));
    story.job.suspend(false);
    shell("scontrol update StartTime=now JobId=" + id);
    assertThat(story.until(Phase.Failed).exitCode()).isEqualTo(7);
    story.leftNothingAfter(1);
  }

  private static void cleanUp(Story story) {
    shell("scancel " + story.begin(LATER + story.kind.spec(".")).until(Phase.Queued).jobId());
    assertThat(story.until(Phase.Failed).reason()).isEqualTo("Cancelled");
    story.leftNothingAfter(0);
  }

  /**
   * Each plot is first told with no mishap, to learn its calls; the first plot's are not repeated.
   * Each call then meets each mishap, and each kind of job.
   */
  @TestFactory
  Stream<DynamicTest> oneRunTheTrueOutcomeAndNoOrphan() {
    Map<String, Consumer<Story>> plots = new LinkedHashMap<>();
    plots.put("submit", CrashIT::submit);
    plots.put("cancel", CrashIT::cancel);
    plots.put("suspend", CrashIT::suspend);
    plots.put("clean up", CrashIT::cleanUp);
    Map<String, CompletableFuture<Story>> calm = new LinkedHashMap<>();
    plots.forEach((title, plot) -> calm.put(title, tell(plot, new Story(Kind.SCRIPT, "", null))));
    List<DynamicTest> tests = new ArrayList<>();
    Set<String> common = calm.get("submit").join().calls;
    Set<String> all = new HashSet<>();
    for (String title : plots.keySet()) {
      for (String call : calm.get(title).join().calls) {
        all.add(call);
        if (title.equals("submit") || !common.contains(call)) {
          for (Mishap mishap : Mishap.values()) {
            Kind kind = Kind.values()[(all.size() + mishap.ordinal()) % Kind.values().length];
            CompletableFuture<Story> told = tell(plots.get(title), new Story(kind, call, mishap));
            tests.add(
                DynamicTest.dynamicTest(
                    title + " " + kind + ": " + mishap + " " + call, told::join));
          }
        }
      }
    }
    assertThat(all)
        .contains(
            "add finalizer",
            "stage",
            "status Submitted",
            "submit",
            "mark",
            "control",
            "resume",
            "finish",
            "discard",
            "remove finalizer");
    return tests.stream();
  }

  private static CompletableFuture<Story> tell(Consumer<Story> plot, Story story) {
    return CompletableFuture.runAsync(() -> plot.accept(story), tellers).thenApply(done -> story);
  }

  @Test
  void aStaleCacheSubmitsNothingAgainNotEvenAfterAPurge() {
    Story story = new Story(Kind.SCRIPT, "", null).begin(Kind.SCRIPT.spec("."));
    List<SlurmJob> versions = new ArrayList<>();
    story.until(now -> versions.add(now) && now.status().finished());
    story.leftNothingAfter(1);

    for (String purge :
        List.of(
            "", "rm -r " + story.directory + " " + JobDirectory.at(story.directory).records())) {
      shell(purge);
      for (SlurmJob stale : versions.stream().distinct().toList()) {
        FragileOperator restarted = operator(FragileOperator.Hook.NONE, node);
        IntStream.range(0, 4)
            .forEach(
                round -> {
                  restarted.decide(stale);
                  restarted.act();
                });
      }
      assertThat(story.inSlurm("all")).hasSize(1);
    }
  }

  /** A login node that loses each submission claim. */
  private static LoginNode withoutSubmissionClaims() {
    return Intercepted.node(
        node,
        (method, arguments, call) -> {
          if (method.equals("call")) {
            for (Object one : (List<?>) arguments[0]) {
              if (one instanceof JobCall.Submit submit) {
                shell("rm -f " + submit.directory().records() + "/submit.1");
              }
            }
          }
          return call.make();
        });
  }

  /** The last two rows take claims out, and so show that these counts can go wrong. */
  @ParameterizedTest
  @CsvSource({"'', 1, 1", "submission, 2, 1", "submission start, 2, 2"})
  void anOldLeaderThatWakesLateIsStoppedByTheClaims(String removed, int slurmJobs, int runs) {
    Story story = new Story(Kind.SCRIPT, "", null);
    story.through = removed.contains("submission") ? withoutSubmissionClaims() : node;
    story.begin(LATER + story.kind.spec("."));
    FragileOperator oldLeader = story.operator;
    oldLeader.act();
    oldLeader.decide(story.job.resource().get());
    oldLeader.act();
    oldLeader.decide(story.job.resource().get());

    story.operator = operator(story, story.through);
    story.until(Phase.Queued);
    oldLeader.act();

    assertThat(story.inSlurm("all")).hasSize(slurmJobs);
    for (String id : story.inSlurm("all")) {
      if (removed.contains("start")) {
        shell("cd " + JobDirectory.at(story.directory).records() + " && rm -rf start attempts");
      }
      shell("scontrol update StartTime=now JobId=" + id);
      Job.until("the end of " + id, () -> story.inSlurm("PD,R,CG"), live -> !live.contains(id));
    }
    assertThat(shell("cat " + story.directory + "/runs").lines()).hasSize(runs);
    assertThat(story.until(Phase.Failed).exitCode()).isEqualTo(7);
  }
}
