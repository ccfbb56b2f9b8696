package dev.slipway.init.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.launch.JobSettings;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.Tally;
import dev.slipway.run.pack.ElementEnd;
import dev.slipway.run.pack.Entry;
import dev.slipway.site.FakeRun;
import dev.slipway.site.FakeSlurm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * A packed array of two allocations on a made-up cluster, and what its elements have really done.
 */
final class ModelPack {
  static final int ELEMENTS = 120;
  private static final int LIMIT_SECONDS = 20;

  final JobDirectory directory = new JobDirectory("/state", "lab.pack.0");
  final MemoryDisk disk = new MemoryDisk();
  final FakeSlurm slurm = new FakeSlurm();
  final Random random;
  final JobSettings settings;
  final int longestMillis;
  final Set<Integer> running = new HashSet<>();
  final int[] starts = new int[ELEMENTS];
  final int[] completions = new int[ELEMENTS];
  final List<ModelAllocation> live = new ArrayList<>();
  final List<ModelWorker> frozen = new ArrayList<>();
  BiPredicate<Integer, Integer> failing = (index, attempt) -> false;
  long now = 1_000_000;

  ModelPack(long seed, String restartWhen) {
    random = new Random(seed);
    longestMillis = 200 + random.nextInt(4000);
    settings =
        JobSettings.parse(
            """
            {"restart": {"when": ["TimeLimit", "Preempted", "NodeFailure"], "uncounted": ["TimeLimit", "Preempted", "NodeFailure"]},
             "job": {"packing": {"slots": 3, "workers": 4, "graceSeconds": 1, "restart": {"when": [%s], "limit": 99}}}}"""
                .formatted(restartWhen));
    disk.put(directory.records() + "/elements", "0-" + (ELEMENTS - 1));
    disk.put(directory.records() + "/indices", "0-1");
    disk.makeDirectories("/state/spool");
    for (int element = 0; element < 2; element++) {
      FakeSlurm.Row row = new FakeSlurm.Row();
      row.run = new FakeRun(directory);
      row.id = "1";
      row.element = element;
      row.dependency = "";
      slurm.rows.add(row);
    }
  }

  boolean fails(int index, int attempt) {
    return failing.test(index, attempt);
  }

  void begin(int index) {
    assertThat(running.add(index)).as("element %d runs twice at once", index).isTrue();
    starts[index]++;
  }

  void end(int index, int code) {
    running.remove(index);
    completions[index] += code == 0 ? 1 : 0;
  }

  boolean isOver() {
    return live.isEmpty() && slurm.rows.stream().allMatch(row -> row.entry().ended());
  }

  /** A little time passes, in which Slurm does its part. */
  void advance() {
    now += random.nextInt(150);
    disk.now = now / 1000;
    for (FakeSlurm.Row row : slurm.rows) {
      boolean free = live.stream().noneMatch(start -> start.row == row);
      if (free && row.state.equals("PENDING") && !row.held && random.nextInt(10) == 0) {
        row.state = "RUNNING";
        live.add(new ModelAllocation(this, row, LIMIT_SECONDS));
      }
    }
    for (ModelAllocation start : List.copyOf(live)) {
      start.advance();
      if (start.program.hasEnded()) {
        remove(start);
      } else if (now > start.endsAt + 20_000) {
        start.program.kill();
      }
    }
  }

  /** A job whose script was killed is requeued by the operator, unless it has a result. */
  private void remove(ModelAllocation start) {
    live.remove(start);
    start.workers.stream().filter(worker -> !worker.frozen).forEach(one -> one.program.kill());
    if (start.row.restarts == start.restarts) {
      boolean hasResult =
          !disk.refresh(directory.records() + "/results", start.row.element + ".").isEmpty();
      if (hasResult) {
        start.row.state = "COMPLETED";
      } else {
        start.row.requeue(false);
      }
    }
  }

  Tally tally() {
    return Tally.in(Fields.parse(disk.text(directory.records() + "/tally")));
  }

  /** How each element has last ended, by the ledger. */
  Map<Integer, ElementEnd> ends() {
    Map<Integer, ElementEnd> ends = new HashMap<>();
    String folder = directory.records() + "/ledger";
    for (String name : disk.list(folder)) {
      for (String line :
          name.startsWith("offer")
              ? List.<String>of()
              : disk.text(folder + "/" + name).lines().toList()) {
        if (Entry.parse(line) instanceof Entry.End end && end.how().conclusive()) {
          IntStream.of(end.elements().indices()).forEach(index -> ends.put(index, end.how()));
        }
      }
    }
    return ends;
  }

  @Override
  public String toString() {
    String attempts = directory.records() + "/attempts";
    return tally()
        + disk.list(attempts).stream()
            .map(
                name ->
                    "\n"
                        + name
                        + ": "
                        + disk.text(attempts + "/" + name + "/ended").strip().replace('\n', ' '))
            .collect(joining());
  }
}
