package dev.slipway.operator.logins;

import dev.slipway.operator.Wakeups;
import dev.slipway.operator.metrics.Metrics;
import dev.slipway.site.LoginListener;
import dev.slipway.site.OwnedRun;
import dev.slipway.slurm.SbatchAnswer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes on what a login does, to the reconcilers and the metrics. */
record LoginEvents(
    LoginPlan plan,
    Wakeups wakeups,
    Metrics metrics,
    RunOwners owners,
    BooleanSupplier severalClusters)
    implements LoginListener {
  @Override
  public void stateChanged(String key) {
    wakeups.run(key);
  }

  @Override
  public void healthChanged() {
    wakeups.everything();
  }

  @Override
  public void submitted(SbatchAnswer answer) {
    metrics.submitted(plan.cluster(), answer);
  }

  @Override
  public boolean hasOtherClusters() {
    return severalClusters.getAsBoolean();
  }

  @Override
  public boolean isOrphan(OwnedRun run) {
    return owners.hasNone(run);
  }

  @Override
  public @Nullable Set<String> namedSnapshots() {
    return wakeups.jobs.collect(
        job ->
            Stream.ofNullable(job.getSpec().source())
                .flatMap(source -> Stream.ofNullable(source.snapshot())));
  }

  void called(List<String> verbs, Duration took) {
    metrics.called(plan.cluster(), verbs, took);
  }
}
