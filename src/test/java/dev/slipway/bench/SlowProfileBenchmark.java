package dev.slipway.bench;

import static dev.slipway.bench.Figures.percentile;
import static dev.slipway.bench.Figures.row;

import dev.slipway.e2e.Sandbox;
import java.util.stream.DoubleStream;

/** What an account with a slow profile waits for, and what it costs its login node. */
final class SlowProfileBenchmark {
  private static final String USER = "userb";
  private static final String JOB =
      "{apiVersion: slipway.dev/v1alpha1, kind: SlurmJob, metadata: {name: NAME, namespace: team-b},"
          + " spec: {command: ['true'], sbatchArgs: [--begin=now+7200]}}";

  private SlowProfileBenchmark() {}

  static void run() {
    shell("echo 'echo >>~/reads; sleep 0.5' >.bashrc; echo '. ~/.bashrc; sleep 1' >.profile");
    Sandbox.run("kubectl", "slurm", "doctor", "--namespace=team-b").ok();
    createAndAwaitId("waiting");
    latency();
    Sandbox.kubectl("delete", "sj", "--namespace=team-b", "--field-selector=metadata.name!=waiting")
        .ok();
    load();
    shell("rm .bashrc .profile; scancel --me");
  }

  private static void latency() {
    DoubleStream.Builder ours = DoubleStream.builder();
    DoubleStream.Builder bare = DoubleStream.builder();
    for (int round = 0; round < 21; round++) {
      bare.add(Double.parseDouble(shell(timed("ssh login " + OperatorBenchmark.SBATCH))));
      ours.add(createAndAwaitId("slow-" + round));
    }
    double slipway = percentile(ours.build(), 50);
    double ssh = percentile(bare.build(), 50);
    row(
        "`kubectl create` and `kubectl wait` for the job id, slow profile, median",
        "%.0f ms".formatted(slipway * 1000),
        "`ssh login sbatch`: %.0f ms".formatted(ssh * 1000),
        slipway / ssh,
        "at most 0.7");
  }

  /**
   * Follows sshd and all of the account's processes for a minute, and then for one ssh of a user's.
   */
  private static void load() {
    int[] ours = traced("sleep 60");
    int[] ssh = traced("su " + USER + " -c 'ssh login squeue --me' >/dev/null");
    row(
        "Reads of `.bashrc` in a minute while one job waits",
        "" + ours[0],
        "one `ssh login squeue`: " + ssh[0],
        Double.NaN,
        "at most 4");
    row(
        "Processes started on the login node in that minute",
        "" + ours[1],
        "the same: " + ssh[1],
        Double.NaN,
        "at most 20");
  }

  /** The reads of .bashrc, and the processes that were started, while a command ran. */
  private static int[] traced(String meanwhile) {
    String script =
        """
        : >/home/USER/reads
        strace -f -e trace=process -o /tmp/trace -p "$(pgrep -d , -u USER),$(pgrep -o -x sshd)" 2>/tmp/attached &
        until grep -qs attached /tmp/attached; do sleep 0.1; done
        %s
        kill $!; wait
        wc -l </home/USER/reads
        grep -v CLONE_THREAD /tmp/trace | grep -cE ' (clone3?|v?fork)\\('
        rm /tmp/attached
        """;
    String counts =
        Sandbox.loginAs("root", "bash", "-c", script.replace("USER", USER).formatted(meanwhile))
            .ok();
    return counts.lines().mapToInt(Integer::parseInt).toArray();
  }

  private static double createAndAwaitId(String name) {
    String both =
        "{ kubectl create -f - && kubectl wait --namespace=team-b --for=condition=Submitted sj/"
            + name
            + "; } <<<\"$0\" >/dev/null";
    return Double.parseDouble(
        Sandbox.run("bash", "-c", timed(both), "---\n" + JOB.replace("NAME", name)).ok());
  }

  private static String timed(String command) {
    return "TIMEFORMAT=%3R; { time " + command + "; } 2>&1";
  }

  private static String shell(String script) {
    return Sandbox.loginAs(USER, "bash", "-c", script).ok();
  }
}
