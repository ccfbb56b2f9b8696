package dev.slipway.operator.slurmjob;

import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.RunId;
import dev.slipway.run.Fields;
import dev.slipway.run.JobRecord;
import dev.slipway.site.FakeLoginNode;
import dev.slipway.site.FakeRun;
import dev.slipway.site.FakeSlurm;
import dev.slipway.site.LoginNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The real sync and lanes over a fake login node, whose jobs a test moves by hand. */
final class Bench {
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  final MemoryStore store = new MemoryStore();
  final FakeLoginNode node = new FakeLoginNode(() -> now);
  SteppedOperator operator;

  Bench() {
    restart(node);
  }

  void restart(LoginNode through) {
    operator =
        new SteppedOperator(
            through,
            SteppedOperator.settings("/state", Duration.ofSeconds(2), 1000),
            store,
            store.jobs::get,
            () -> now);
  }

  /** Lets the operator do all that it has to. */
  void settle() {
    for (int second = 0; second < 15; second++) {
      now = now.plusSeconds(1);
      operator.round(store);
    }
  }

  /** Creates a job, and returns its rows once Slurm has it. */
  List<FakeSlurm.Row> submit(String name, String spec) {
    store.create(name, spec);
    settle();
    return node.slurm.live(run(name));
  }

  SlurmJobStatus status(String name) {
    return store.jobs.get(name).status();
  }

  FakeRun run(String name) {
    return node.runs.get(RunId.key(store.jobs.get(name)));
  }

  /**
   * An attempt begins and records this, with spaces between the fields; Slurm then has that state.
   */
  void attempt(FakeSlurm.Row row, String ended, String state) {
    row.run.claimStart(row.id);
    row.run
        .attempts
        .computeIfAbsent(row.element, any -> new ArrayList<>())
        .add(
            new JobRecord.Attempt(
                row.restarts,
                Fields.parse("output=/log"),
                Fields.parse(ended.replace(' ', '\n')),
                null,
                null,
                null));
    row.run.news = true;
    row.state = state;
    settle();
  }

  void succeed(FakeSlurm.Row row) {
    if (row.element >= 0) {
      row.run.results.put(row.element, 0);
    }
    attempt(row, "cause=Succeeded exitCode=0 final=final time=1", "COMPLETED");
  }
}
