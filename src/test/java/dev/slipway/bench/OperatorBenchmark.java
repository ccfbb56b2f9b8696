package dev.slipway.bench;

import static dev.slipway.bench.Figures.percentile;
import static dev.slipway.bench.Figures.row;

import dev.slipway.e2e.Sandbox;
import dev.slipway.e2e.Sdiag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** The operator's speed and memory, each beside its baseline. Run it with src/bench/operator. */
public final class OperatorBenchmark {
  static final String SBATCH = "sbatch -Q -J baseline --begin=now+7200 --wrap true";
  private static final String WAITING =
      "{\"command\": [\"true\"], \"sbatchArgs\": [\"--begin=now+7200\"]}";
  private static final String ENDING = "{\"command\": [\"sh\", \"-c\", \"date +%s%3N >end\"]}";
  private static final int WARM_UP = 500;
  private static final int WATCH_SECONDS = 60;

  private final Jobs jobs = new Jobs();

  private OperatorBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    OperatorBenchmark benchmark = new OperatorBenchmark();
    benchmark.jobs.flood(WARM_UP, WAITING);
    benchmark.jobs.awaitCalm();
    System.out.println("| Measure | Slipway | Baseline | Ratio | Target |\n|---|---|---|---|---|");
    benchmark.latency();
    BatchJobBenchmark.run(benchmark.jobs);
    SlowProfileBenchmark.run();
    benchmark.statusLag();
    double thousand = benchmark.throughput();
    benchmark.scale(Integer.parseInt(arguments[0]), thousand);
    System.exit(0);
  }

  /** The seconds that a command takes on the login node, run so many times in a row. */
  private static double loop(int times, String command) {
    return Double.parseDouble(
        Sandbox.login(
                "bash",
                "-c",
                "TIMEFORMAT=%3R; { time for _ in $(seq "
                    + times
                    + "); do "
                    + command
                    + " || exit; done; } 2>&1")
            .ok());
  }

  private void latency() throws Exception {
    DoubleStream.Builder ours = DoubleStream.builder();
    DoubleStream.Builder bare = DoubleStream.builder();
    for (int round = 0; round < 41; round++) {
      bare.add(loop(1, "ssh login " + SBATCH));
      ours.add(jobs.flood(1, WAITING));
    }
    double slipway = percentile(ours.build(), 50);
    double ssh = percentile(bare.build(), 50);
    row(
        "Object created to job id in status, median",
        "%.0f ms".formatted(slipway * 1000),
        "`ssh login sbatch`: %.0f ms".formatted(ssh * 1000),
        slipway / ssh,
        "at most 1.0");
  }

  private void statusLag() throws Exception {
    DoubleStream.Builder lags = DoubleStream.builder();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      names.add(jobs.create(ENDING));
      Thread.sleep(370);
    }
    for (String name : names) {
      Jobs.Seen end = jobs.finished(name).get();
      lags.add(
          (end.millis() - Long.parseLong(Sandbox.login("cat", end.directory() + "/end").ok()))
              / 1000.0);
    }
    row(
        "Workload's end to its status, 99th percentile",
        "%.2f s".formatted(percentile(lags.build(), 99)),
        "poll interval: 30 s",
        Double.NaN,
        "under 2 s");
  }

  private double throughput() throws Exception {
    double local = 1000 / loop(1000, SBATCH);
    double ssh = 30 / loop(30, "ssh login " + SBATCH);
    Sandbox.login("scancel", "--name=baseline").ok();
    double seconds = jobs.flood(1000, WAITING);
    String ours = "%.1f".formatted(1000 / seconds);
    row(
        "1,000 jobs at once, jobs a second",
        ours,
        "sbatch loop: %.1f".formatted(local),
        1000 / seconds / local,
        "at least 0.3");
    row(
        "The same",
        ours,
        "`ssh login sbatch` loop: %.1f".formatted(ssh),
        1000 / seconds / ssh,
        "at least 5");
    int before = Sdiag.statusCalls();
    long began = System.nanoTime();
    String[] submitit =
        Sandbox.loginWithInput(
                "usera",
                Files.readString(Path.of("src/bench/with_submitit.py")),
                Sandbox.PYTHON,
                "-",
                "200",
                "" + WATCH_SECONDS)
            .ok()
            .split(" ");
    // The comparison's own scancel lists the queue once.
    double calls =
        (Sdiag.statusCalls() - before - 1) * (WATCH_SECONDS * 1e9 / (System.nanoTime() - began));
    row(
        "The same",
        ours,
        "submitit on the login node: %.1f".formatted(Double.parseDouble(submitit[0])),
        1000 / seconds / Double.parseDouble(submitit[0]),
        "");
    row(
        "Status calls in a minute of waiting, 1,000 jobs",
        "%.0f".formatted(calls),
        "submitit, 200 jobs: " + submitit[1],
        Double.NaN,
        "");
    return seconds;
  }

  private void scale(int many, double thousand) throws Exception {
    double seconds = jobs.flood(many, WAITING);
    row(
        "Submitting %,d more".formatted(many),
        "%.0f s".formatted(seconds),
        "1,000: %.1f s".formatted(thousand),
        seconds / thousand,
        "at most 12");
    jobs.awaitCalm();
    int before = Sdiag.statusCalls();
    Thread.sleep(WATCH_SECONDS * 1000L);
    row(
        "Status calls in a minute of waiting, %,d jobs".formatted(many),
        "" + (Sdiag.statusCalls() - before),
        "",
        Double.NaN,
        "as for 1,000");
    row(
        "Peak resident memory",
        "%d MiB".formatted(peakMebibytes()),
        "",
        Double.NaN,
        "at most 512 MiB");

    int submissions = Sdiag.submissions();
    long writes = jobs.changes();
    Sandbox.kill("operator");
    Sandbox.start("operator");
    Thread.sleep(75_000);
    row(
        "After a restart: submissions, writes",
        (Sdiag.submissions() - submissions) + ", " + (jobs.changes() - writes),
        "",
        Double.NaN,
        "0, 0");
    row(
        "Peak resident memory after it",
        "%d MiB".formatted(peakMebibytes()),
        "",
        Double.NaN,
        "at most 512 MiB");
  }

  private static long peakMebibytes() {
    String pid = Sandbox.execute("", Sandbox.command(List.of("pid", "operator"))).ok();
    return Long.parseLong(
            Sandbox.loginAs("root", "awk", "/VmHWM/ {print $2}", "/proc/" + pid + "/status").ok())
        / 1024;
  }
}
