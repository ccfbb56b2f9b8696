package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.api.Phase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The load on the scheduler, on sshd and on Kubernetes, counted while nothing else runs. */
@Disruptive
@Execution(ExecutionMode.SAME_THREAD)
class LoadIT {
  private static final String USURPED =
      "{\"spec\": {\"holderIdentity\": \"another\", \"leaseDurationSeconds\": 600}}";

  private static final String WAITING = "{command: ['true'], sbatchArgs: [--begin=now+3600]}";

  static double metric(int port, String prefix) {
    return Sandbox.run("busybox", "wget", "-qO-", "http://127.0.0.1:" + port + "/q/metrics")
        .ok()
        .lines()
        .filter(line -> line.startsWith(prefix))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private static double polls() {
    return metric(8080, "slipway_slurm_calls_total{cluster=\"sandbox\",command=\"squeue\"");
  }

  private static List<String> versions(List<Job> jobs) {
    return jobs.stream()
        .map(job -> job.resource().get().getMetadata().getResourceVersion())
        .toList();
  }

  private static void letPollsPass(int count) {
    double first = polls();
    Job.until("polls", LoadIT::polls, now -> now >= first + count);
  }

  @Test
  void aPollIsOneCallOnOneConnectionNothingIsRewrittenAndAnIdleLoginAsksNothing() {
    List<Job> jobs = IntStream.range(0, 60).mapToObj(i -> Job.run("load", WAITING)).toList();
    jobs.forEach(job -> job.waitsFor("BeginTime"));
    letPollsPass(1);
    List<String> versions = versions(jobs);
    int submissions = Sdiag.submissions();

    Sandbox.kill("operator");
    int before = Sdiag.statusCalls();
    Sandbox.start("operator");
    letPollsPass(3);

    assertThat(Sdiag.statusCalls() - before).isBetween(3, (int) polls() + 1);
    assertThat(Sdiag.submissions()).isEqualTo(submissions);
    assertThat(versions(jobs)).isEqualTo(versions);
    assertThat(metric(8080, "slipway_jobs{phase=\"Queued\"")).isEqualTo(60);
    assertThat(metric(8080, "slipway_login_up")).isEqualTo(2);
    assertThat(
            Sandbox.loginAs("root", "ps", "-eo", "args")
                .ok()
                .lines()
                .filter(line -> line.equals("sshd: usera [priv]")))
        .hasSize(1);

    jobs.forEach(job -> job.resource().delete());
    jobs.forEach(Job::vanishes);
    int idle = Sdiag.statusCalls();
    await()
        .during(Duration.ofSeconds(5))
        .pollInterval(Duration.ofSeconds(1))
        .atMost(Job.PATIENCE)
        .until(() -> Sdiag.statusCalls() <= idle + 1);
    assertThat(Sandbox.logs("operator"))
        .containsPattern(
            "\"mdc\":\\{(?=.*\"namespace\":\"default\")(?=.*\"name\":\""
                + jobs.get(0).name()
                + "\")(?=.*\"jobId\":\"[0-9]+\")");
  }

  @Test
  void pollsAndSubmissionsDoNotReadTheProfileAgain() {
    Job waiting = Job.run("waiting", WAITING);
    waiting.waitsFor("BeginTime");
    Job.shell("echo 'echo read >>~/profile-reads' | tee .bashrc >.profile; : >profile-reads");
    try {
      letPollsPass(3);
      for (int i = 0; i < 5; i++) {
        Job more = Job.run("more", WAITING);
        more.reaches(Phase.Queued);
        more.delete();
      }

      // At most, the channels that were not open yet, or are due for renewal, read both files.
      assertThat(Sandbox.login("cat", "profile-reads").ok().lines())
          .hasSizeLessThanOrEqualTo(2 * 4);
    } finally {
      Job.shell("rm .bashrc .profile");
      waiting.delete();
    }
  }

  @Test
  void aStandbyTakesOverAShutdownLetsASubmissionFinishAndALostLeaseHalts() {
    Map<String, String> electing = Map.of("SLIPWAY_LEADER_ELECTION", "true");
    Sandbox.loginAs(
            "userb",
            "bash",
            "-c",
            """
        mkdir -p slow; echo 'case $* in *name=slow-*) touch ~/in-flight; sleep 3;; esac; exec /usr/bin/sbatch "$@"' >slow/sbatch
        chmod +x slow/sbatch; rm -f in-flight; echo 'PATH=~/slow:$PATH' >>.profile
        """)
        .ok();
    try {
      Sandbox.stop("operator");
      Sandbox.start("operator", electing);
      Job.run("led", "command: ['true']").succeeds();
      Sandbox.start("operator2", electing);
      Job slow = Job.named("slow").in("team-b").create("command: ['true']");
      Job.until(
          "sbatch is called",
          () -> Sandbox.loginAs("userb", "test", "-e", "in-flight").exitCode(),
          code -> code == 0);
      assertThat(metric(8081, "slipway_request_seconds_count")).isZero();

      Sandbox.stop("operator");

      assertThat(
              Sandbox.loginAs(
                      "userb",
                      "sh",
                      "-c",
                      "cat .slipway/records/team-b." + slow.name() + ".*/submit.1.answer")
                  .ok())
          .endsWith("exit=0");
      assertThat(slow.succeeds().jobId())
          .isEqualTo(Job.shell("squeue -h -t all -o %i -n " + slow.name()));

      Account.asRoot(
          "kubectl patch lease slipway -n slipway-system --type merge -p '%s'".formatted(USURPED));
      Job.until(
          "the former leader halts",
          () -> Sandbox.execute("", Sandbox.command(List.of("pid", "operator2"))).exitCode(),
          code -> code != 0);
      Account.asRoot("kubectl delete lease slipway -n slipway-system");
    } finally {
      Sandbox.loginAs("userb", "rm", "slow/sbatch");
      Sandbox.stop("operator2");
      Sandbox.start("operator");
    }
  }
}
