package dev.slipway.operator.slurmjob;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Manifests;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import dev.slipway.init.job.ModelCluster;
import dev.slipway.lifecycle.RunId;
import dev.slipway.run.JobRecord;
import dev.slipway.site.FakeLoginNode;
import dev.slipway.site.FakeRun;
import dev.slipway.site.FakeSlurm;
import dev.slipway.site.Intercepted;
import dev.slipway.site.LoginSettings;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Random histories of a few jobs, through the real sync, life cycle, tracker, lanes and job's
 * program, with a fake login node that loses requests and answers, and an operator that keeps
 * crashing.
 */
class HistoryTest {
  private static final Map<String, String> SPECS =
      new TreeMap<>(
          Map.of(
              "plain", "command: [train]",
              "saving",
                  "command: [train], checkpoint: {}, restart: {when: [TimeLimit, Preempted, NodeFailure]}",
              "retried",
                  "script: {inline: \"#!/bin/sh\\ntrain\"}, restart: {when: [Error, NodeFailure]}",
              "restarting",
                  "command: [train], restart: {when: [Error], limit: "
                      + ModelCluster.RESTART_LIMIT
                      + "}",
              "healing",
                  "command: [train], restart: {when: [Error, Hung, NodeFailure], limit: 4, inPlace: true, spareNodes: 1, excludeSuspectNodes: true}",
              "script", "script: {inline: \"#!/bin/sh\\ntrain\"}",
              "array", "command: [train], array: {indices: '0-4:2'}",
              "dependent", "command: [train], dependsOn: [{name: restarting}]"));

  @Test
  void eachJobRunsOnceEndsAsItsRecordsSayAndLeavesNothing() {
    Set<String> reasons = new HashSet<>();
    for (int seed = 0; seed < 400; seed++) {
      History history = new History(seed);
      try {
        IntStream.range(0, 500).forEach(step -> history.step());
        history.calmDown();
        history.check();
      } catch (AssertionError e) {
        throw new AssertionError("seed " + seed + ":\n" + String.join("\n", history.trace), e);
      }
      reasons.addAll(history.reasons);
      history.cluster.close();
    }

    assertThat(reasons)
        .contains(
            "Completed",
            "Error",
            "Cancelled",
            "Rejected",
            "Lost",
            "NodeFailure",
            "Hung",
            "Preempted",
            "TimeLimit",
            "Suspended",
            "Requeued",
            "SubmitDeferred",
            "SubmitUnconfirmed",
            "DependencyFailed",
            "Unreachable",
            "Deleting");
  }

  private static final class History {
    final Random random;
    final MemoryStore store = new MemoryStore();
    final FakeLoginNode node = new FakeLoginNode(() -> this.now);
    final ModelCluster cluster;
    final List<SlurmJob> versions = new ArrayList<>();
    final Map<String, SlurmJobStatus> ends = new HashMap<>();
    final List<String> trace = new ArrayList<>();
    final Set<String> reasons = new HashSet<>();
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    boolean faults = true;
    SteppedOperator operator;

    History(int seed) {
      random = new Random(seed);
      cluster = new ModelCluster(node.slurm, random, trace::add);
      node.slurm.accounting = seed % 2 == 0;
      node.slurm.sbatch = this::sbatch;
      node.callsPerRequest = 1 + seed % 5;
      SPECS.keySet().forEach(name -> versions.add(store.create(name, spec(name, false))));
      restart();
    }

    static String spec(String name, boolean suspend) {
      return "{" + SPECS.get(name) + ", env: [{name: A, value: b}], suspend: " + suspend + "}";
    }

    void restart() {
      trace.add("the operator starts");
      LoginSettings settings = SteppedOperator.settings("/state", Duration.ofSeconds(10), 1000);
      operator =
          new SteppedOperator(
              Intercepted.node(node, this::unreliably),
              settings,
              store,
              store.jobs::get,
              () -> now);
    }

    Object unreliably(String method, Object[] arguments, Intercepted.Call call) throws IOException {
      int dice =
          faults && !Set.of("tend", "renew", "reset").contains(method) ? random.nextInt(40) : -1;
      Object result = dice == 0 ? null : call.make();
      if (dice == 0 || dice == 1) {
        throw new IOException("the request, or its answer, was lost");
      }
      return result;
    }

    SbatchAnswer sbatch(FakeRun run, Supplier<SbatchAnswer> real) {
      assertThat(node.slurm.live(run)).as("Slurm has no job of this run yet").isEmpty();
      SlurmJob owner = store.jobs.get(run.directory.key().split("\\.")[1]);
      assertThat(owner == null || owner.annotation(SlurmJob.RUN_ID) != null)
          .as("the run id is stored")
          .isTrue();
      trace.add("sbatch " + run.directory.key());
      return switch (faults ? random.nextInt(12) : -1) {
        case 0 -> new SbatchAnswer.Unknown("it landed as " + real.get());
        case 1 -> new SbatchAnswer.Unknown("it did not land");
        case 2 -> new SbatchAnswer.NotNow("not now", random.nextBoolean());
        case 3 -> new SbatchAnswer.Refused("never");
        default -> real.get();
      };
    }

    void step() {
      now = now.plusSeconds(random.nextInt(3));
      String name = pick(List.copyOf(SPECS.keySet()));
      int dice = random.nextInt(400);
      if (dice < 170 && store.jobs.containsKey(name)) {
        operator.decide(store.jobs.get(name));
      } else if (dice < 180) {
        operator.decide(pick(versions));
      } else if (dice < 280) {
        operator.act();
      } else if (dice < 388 && !node.slurm.rows.isEmpty()) {
        cluster.move(pick(node.slurm.rows), true);
      } else if (dice < 392) {
        restart();
      } else if (dice < 398) {
        suspend(name, random.nextBoolean());
      } else if (dice == 398) {
        store.cancel(name);
      } else {
        store.delete(name);
      }
      note();
    }

    <T> T pick(List<T> all) {
      return all.get(random.nextInt(all.size()));
    }

    void suspend(String name, boolean suspend) {
      store.change(name, job -> job.setSpec(Manifests.job(spec(name, suspend)).getSpec()));
    }

    void note() {
      store.jobs.forEach(
          (name, job) -> {
            SlurmJobStatus status = job.status();
            if (versions.stream().noneMatch(known -> known == job)) {
              versions.add(job);
              trace.add(
                  name + ": " + status.phase() + " " + status.reason() + " " + status.message());
              reasons.add(status.reason());
            }
            if (status.finished()) {
              assertThat(ends.computeIfAbsent(name, any -> status))
                  .as("a final status")
                  .isEqualTo(status);
            }
          });
    }

    /** With no more faults, every job must come to its end. */
    void calmDown() {
      faults = false;
      SPECS.keySet().forEach(name -> suspend(name, false));
      restart();
      for (int round = 0; round < 150; round++) {
        now = now.plusSeconds(5);
        operator.round(store);
        List.copyOf(node.slurm.rows).forEach(row -> cluster.move(row, false));
        note();
      }
    }

    void check() {
      assertThat(cluster.starts).doesNotHaveDuplicates();
      assertThat(node.slurm.rows)
          .extracting(FakeSlurm.Row::entry)
          .filteredOn(row -> !row.ended())
          .isEmpty();
      store.jobs.forEach(this::check);
      int writes = store.writes;
      restart();
      IntStream.range(0, 3).forEach(round -> operator.round(store));
      assertThat(store.writes).as("writes with nothing new").isEqualTo(writes);
      assertThat(operator.events).isEmpty();
      assertThat(node.runs.values())
          .filteredOn(run -> !run.answers.isEmpty() && !isYetToRun(run))
          .noneMatch(run -> run.secrets);
    }

    /** Slurm has forgotten it, and it waits for a dependency that has since been deleted. */
    boolean isYetToRun(FakeRun run) {
      SlurmJob job = store.jobs.get("dependent");
      return job != null && !job.status().finished() && run == node.runs.get(RunId.key(job));
    }

    void check(String name, SlurmJob job) {
      SlurmJobStatus status = job.status();
      assertThat(job.isMarkedForDeletion()).isFalse();
      if (!status.finished()) {
        assertThat(status.message()).as(name).contains("\"restarting\", which does not exist");
        assertThat(store.jobs).doesNotContainKey("restarting");
        return;
      }
      FakeRun run = node.runs.get(RunId.key(job));
      List<List<JobRecord.Attempt>> elements =
          run == null ? List.of() : List.copyOf(run.attempts.values());
      long succeeded =
          elements.stream()
              .filter(all -> all.get(all.size() - 1).cause() == Cause.Succeeded)
              .count();
      boolean allSucceeded = succeeded == (name.equals("array") ? 3 : 1);
      boolean endedFirst =
          job.annotation(SlurmJob.CANCEL) != null || cluster.outlived.contains(run);
      if (status.phase() == Phase.Succeeded || !endedFirst) {
        assertThat(status.phase() == Phase.Succeeded)
            .as(name + " succeeded")
            .isEqualTo(allSucceeded);
      }
      if (status.phase() == Phase.Succeeded) {
        assertThat(cluster.hasCompleted(run, elements.size())).as(name + " did its work").isTrue();
      }
      if (status.reason().equals("Lost") && !name.equals("dependent")) {
        assertThat(cluster.harmed.contains(run) || run.cancelled)
            .as(name + " was lost for a reason")
            .isTrue();
      }
      if (name.equals("healing") && status.phase() == Phase.Succeeded) {
        List<JobRecord.Attempt> attempts = elements.get(0);
        // An attempt that was cut off may succeed after Slurm has requeued the job.
        int last = attempts.get(attempts.size() - 1).number();
        assertThat(status.restarts())
            .isIn(cluster.harmed.contains(run) ? List.of(last, last + 1) : List.of(last));
        assertThat(status.attempts())
            .extracting(SlurmJobStatus.Attempt::reason)
            .isEqualTo(
                attempts.stream()
                    .map(one -> requireNonNullElse(one.cause(), Cause.UNRECORDED).name())
                    .toList());
        assertThat(status.attempts())
            .filteredOn(one -> Cause.valueOf(one.reason()).isCounted())
            .hasSizeLessThanOrEqualTo(4);
      }
      if (name.equals("dependent") && !elements.isEmpty()) {
        assertThat(node.slurm.rows)
            .anyMatch(
                row ->
                    row.run.directory.key().contains(".restarting.")
                        && row.state.equals("COMPLETED"));
      }
    }
  }
}
