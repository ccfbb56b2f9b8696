package dev.slipway.bench;

import static dev.slipway.bench.Figures.percentile;
import static dev.slipway.bench.Figures.row;

import dev.slipway.api.SlurmJob;
import dev.slipway.e2e.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** A Kubernetes Job against the SlurmJob that it stands for. Run it alone with src/bench/job. */
public final class BatchJobBenchmark {
  private static final int WARM_UP = 80;
  private static final int ROUNDS = 41;
  private static final String LATER = "--begin=now+7200";

  /** Lets the writes that follow one job's submission end before the next is timed. */
  private static final int PAUSE_MILLIS = 250;

  private BatchJobBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    run(new Jobs());
    System.exit(0);
  }

  static void run(Jobs jobs) throws Exception {
    String work = "\"image\": \"" + Sandbox.image() + "\", \"command\": [\"true\"]";
    List<String> names = new ArrayList<>();
    Supplier<String> batchJob =
        () ->
            jobs.createBatchJob(
                "sbatchArgs: [" + LATER + "]", "{\"name\": \"main\", " + work + "}");
    Supplier<String> slurmJob =
        () -> jobs.create("{" + work + ", \"sbatchArgs\": [\"" + LATER + "\"]}");
    for (int round = 0; round < WARM_UP; round++) {
      millis(jobs, batchJob, names);
    }
    DoubleStream.Builder batchJobs = DoubleStream.builder();
    DoubleStream.Builder slurmJobs = DoubleStream.builder();
    for (int round = 0; round < ROUNDS; round++) {
      Thread.sleep(PAUSE_MILLIS);
      batchJobs.add(millis(jobs, batchJob, names));
      Thread.sleep(PAUSE_MILLIS);
      slurmJobs.add(millis(jobs, slurmJob, names));
    }
    double ours = percentile(batchJobs.build(), 50);
    double baseline = percentile(slurmJobs.build(), 50);
    row(
        "A Kubernetes Job created to its job id, median",
        "%.0f ms".formatted(ours),
        "a SlurmJob: %.0f ms".formatted(baseline),
        ours / baseline,
        "at most 1.5");
    for (String name : names) {
      Sandbox.client().batch().v1().jobs().inNamespace("default").withName(name).delete();
      Sandbox.client().resources(SlurmJob.class).inNamespace("default").withName(name).delete();
    }
  }

  private static double millis(Jobs jobs, Supplier<String> create, List<String> names)
      throws Exception {
    long began = System.nanoTime();
    String name = create.get();
    jobs.accepted(name).get();
    names.add(name);
    return (System.nanoTime() - began) / 1e6;
  }
}
