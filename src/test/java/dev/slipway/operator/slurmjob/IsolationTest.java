package dev.slipway.operator.slurmjob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.RunId;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.site.FakeLoginNode;
import dev.slipway.site.FakeRun;
import dev.slipway.site.Intercepted;
import dev.slipway.site.LoginNode;
import dev.slipway.site.LoginSettings;
import dev.slipway.site.OwnedRun;
import dev.slipway.site.SiteClient;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever one job, tenant or cluster does, the others are not held up, and nothing is left. */
class IsolationTest {
  private static final String JOB = "{command: [train], env: [{name: A, value: b}]}";
  private static final Duration POLL = Duration.ofSeconds(30);

  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private final MemoryStore store = new MemoryStore();
  private final FakeLoginNode node = new FakeLoginNode(() -> now);
  private SteppedOperator operator = operator(node, 120);

  private SteppedOperator operator(LoginNode through, int submitsPerMinute) {
    LoginSettings settings = SteppedOperator.settings("/state", POLL, submitsPerMinute);
    return new SteppedOperator(through, settings, store, store.jobs::get, () -> now);
  }

  /** Lets so many seconds pass. */
  private void pass(int seconds) {
    for (int second = 0; second < seconds; second++) {
      now = now.plusSeconds(1);
      operator.round(store);
    }
  }

  private void create(String stem, int count, String spec) {
    IntStream.range(0, count).forEach(i -> store.create(stem + i, spec));
  }

  private SlurmJobStatus status(String name) {
    return store.jobs.get(name).status();
  }

  private FakeRun run(String name) {
    return node.runs.get(RunId.key(store.jobs.get(name)));
  }

  private LoginNode failing(String method, IOException failure) {
    return Intercepted.node(
        node,
        (called, arguments, call) -> {
          if (called.equals(method)) {
            throw failure;
          }
          return call.make();
        });
  }

  @Test
  void aJobsOwnRefusalDelaysNoOtherAndItsLikeAreOfferedOneForEachPoll() {
    node.slurm.sbatch =
        (run, real) ->
            run.directory.key().contains("drained")
                ? SbatchAnswer.of(1, "Required partition not available (inactive or drain)")
                : real.get();
    create("drained", 8, JOB);
    pass(5);

    store.create("ordinary", JOB);
    pass(3);
    assertThat(status("ordinary").phase()).isEqualTo(Phase.Queued);
    assertThat(status("drained7").reason()).isEqualTo("SubmitDeferred");

    pass(4 * (int) POLL.toSeconds());
    assertThat(node.slurm.calls).isEqualTo(8 + 1 + 4);
  }

  @Test
  void onlyTheCallsOfASlowSbatchThatWereMadeCountAgainstTheRate() {
    node.callsPerRequest = 5;
    create("job", 80, JOB);

    pass(25);

    assertThat(store.jobs.values()).allMatch(job -> job.status().phase() == Phase.Queued);
    assertThat(operator.events).noneMatch(event -> event.reason().equals("Throttled"));
  }

  @Test
  void aNewJobCostsTwoWritesOnItsWayIntoSlurm() {
    pass(1);
    store.create("job", JOB);

    pass(3);

    assertThat(status("job").jobId()).isEqualTo("1");
    assertThat(store.writes).isEqualTo(2);
  }

  @Test
  void workThatWaitsIsWithdrawnWhenItsNamespaceLosesAccess() {
    operator = operator(node, 1);
    create("job", 2, JOB);
    pass(10);
    assertThat(status("job1").reason()).isEqualTo("Throttled");

    operator.noAccess = BlockingCondition.waiting(Reason.NoAccess, "No access.");
    store.cancel("job0");
    store.cancel("job1");
    pass(120);

    assertThat(node.slurm.calls).isOne();
    assertThat(status("job1").reason()).isEqualTo("NoAccess");
    assertThat(status("job0").message())
        .isEqualTo("The job will be cancelled as soon as it can be. No access.");
  }

  @Test
  void jobsSayThatTheyWaitForTheInitAndTheirFilesAreNotReadMeanwhile() {
    operator = operator(failing("installInit", new InterruptedIOException()), 120);
    store.create("job", JOB);

    pass(3);

    assertThat(status("job").reason()).isEqualTo("InstallingInit");
    assertThat(operator.client.wanted(RunId.key(store.jobs.get("job")))).isNull();
  }

  @Test
  void theFilesThatWaitToBeStagedAreBoundedAndAnotherNamespaceStillHasRoom() {
    pass(1);
    create("big", 40, "{script: {inline: \"#!/bin/sh\\n#" + "x".repeat(1 << 20) + "\"}}");

    store.jobs.values().forEach(operator::decide);

    assertThat(store.jobs.values())
        .filteredOn(job -> operator.client.wanted(RunId.key(job)) != null)
        .hasSizeBetween(1, 32);
    assertThat(operator.client.hasRoomToStage("another")).isTrue();
    pass(4);
    assertThat(node.slurm.calls).isEqualTo(40);
  }

  @Test
  void aRequestThatFailsDuringASweepStopsNoLane() throws Exception {
    Semaphore sweeping = new Semaphore(0);
    AtomicInteger failures = new AtomicInteger(1);
    LoginNode slow =
        Intercepted.node(
            node,
            (method, arguments, call) -> {
              if (method.equals("sweep")) {
                sweeping.acquireUninterruptibly();
              } else if (method.equals("stage") && failures.getAndDecrement() > 0) {
                throw new IOException("lost");
              }
              synchronized (node) {
                return call.make();
              }
            });
    operator =
        new SteppedOperator(
            slow,
            SteppedOperator.settings("/state", POLL, 120),
            store,
            store.jobs::get,
            InstantSource.system());
    store.create("job", JOB);

    try (SiteClient client = operator.client) {
      client.start();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                operator.decide(store.jobs.get("job"));
                return sweeping.hasQueuedThreads() && status("job").jobId() != null;
              });
    } finally {
      sweeping.release();
    }
    assertThat(failures).hasNegativeValue();
  }

  @Test
  void anArrayWhoseFinalizerWasRemovedRunsOnAndIsTidiedWhenItEnds() {
    store.create("array", "{command: [train], env: [{name: A, value: b}], array: {indices: 0-3}}");
    pass(5);
    FakeRun run = run("array");

    operator.sync.gone(store.jobs.remove("array"));
    run.news = true;
    pass(100);
    assertThat(node.slurm.live(run)).hasSize(4);
    assertThat(run.secrets).isTrue();

    node.slurm.rows.forEach(row -> row.state = "COMPLETED");
    pass(40);
    assertThat(List.of(run.secrets, run.news, run.deleted)).containsOnly(false);
    assertThat(run.orphanedAt).isNotNull();
  }

  @Test
  void aRunThatLostItsObjectUnseenIsDiscardedAfterItsRetentionUnlessItIsRestoredOrAnothers() {
    create("job", 3, JOB);
    pass(5);
    node.slurm.rows.forEach(row -> row.state = "COMPLETED");
    pass(40);
    List<FakeRun> runs = List.of(run("job0"), run("job1"), run("job2"));
    runs.get(2).files.put(OwnedRun.RECORD, OwnedRun.record("another", "job2", ""));
    SlurmJob backup = store.jobs.get("job1");
    store.jobs.clear();

    operator = operator(node, 120);
    pass(5);
    assertThat(runs).extracting(run -> run.orphanedAt != null).containsExactly(true, true, false);
    store.jobs.put("job1", backup);
    now = now.plus(Duration.ofDays(29));
    pass(5);
    assertThat(runs).noneMatch(run -> run.deleted);
    now = now.plus(Duration.ofDays(2));
    pass(5);

    assertThat(runs).extracting(run -> run.deleted).containsExactly(true, false, false);
    assertThat(runs.get(1).orphanedAt).isNull();
  }

  @Test
  void anOrphanThatMayRunOnAnotherClusterWithTheSameHomeKeepsItsSecrets() {
    create("job", 4, JOB);
    pass(5);
    List<FakeRun> runs = List.of(run("job0"), run("job1"), run("job2"), run("job3"));
    runs.get(1).files.put(OwnedRun.RECORD, OwnedRun.record("ours.west", "job1", ""));
    runs.get(2).files.put(OwnedRun.RECORD, OwnedRun.record("ours", "job2", ""));
    runs.get(3).files.put(OwnedRun.RECORD, OwnedRun.record("ours", "job3", ""));
    runs.get(3).verdict = "reason=Lost";
    node.slurm.rows.clear();
    store.jobs.clear();

    operator = operator(node, 120);
    operator.otherClusters = true;
    pass(5);
    assertThat(runs).extracting(run -> run.secrets).containsExactly(false, true, true, false);

    operator = operator(node, 120);
    pass(5);
    assertThat(runs).extracting(run -> run.secrets).containsExactly(false, true, false, false);
  }

  @Test
  void anInitThatIsPurgedIsMendedWithinTheHourThoughNoJobIsStaged() {
    pass(3);
    node.hasInit = false;
    now = now.plus(Duration.ofHours(1));
    pass(3);

    assertThat(node.hasInit).isTrue();
  }
}
