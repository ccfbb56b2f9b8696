package dev.slipway.init.job;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.attempt.Cause;
import dev.slipway.run.Fields;
import dev.slipway.run.JobRecord;
import dev.slipway.site.FakeRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One run as the cluster's disk has it, and the truth about its workloads, against which all that
 * the job's program records is checked.
 */
final class ModelRun {
  /** A supervisor reads its record twice within this time. */
  private static final long LEASE_MILLIS = 10_000;

  final MemoryDisk disk = new MemoryDisk();

  /** The elements whose work has really been done. */
  final Set<String> completed = new HashSet<>();

  private final FakeRun run;
  private final String records;

  /** The attempts whose tasks live, and since when each one's record has ended their lease. */
  private final Map<String, Long> alive = new HashMap<>();

  /** The final record of each element, as it first was. */
  private final Map<String, String> finals = new HashMap<>();

  ModelRun(FakeRun run) {
    this.run = run;
    records = run.directory.records();
    disk.makeDirectories(run.directory.stateDir() + "/spool");
    disk.put(records + "/indices", requireNonNullElse(run.text("indices"), ""));
  }

  void tasksStart(String attempt, long millis) {
    String element = element(attempt);
    alive.values().removeIf(revoked -> revoked != null && millis >= revoked + LEASE_MILLIS);
    assertThat(alive.keySet())
        .as("attempts that run beside " + attempt)
        .noneMatch(other -> element(other).equals(element));
    assertThat(finals).as("final records before " + attempt).doesNotContainKey(element);
    alive.put(attempt, null);
  }

  void tasksEnd(String attempt) {
    alive.remove(attempt);
  }

  /** Lays what the operator has written over the disk. */
  void load() {
    mark("cancel", run.cancelled);
    mark("suspend", run.suspended);
    mark("start", run.start != null);
    IntStream.rangeClosed(1, run.answers.size()).forEach(claim -> mark("submit." + claim, true));
    if (run.secrets) {
      disk.makeDirectories(run.directory.secrets());
    }
  }

  /** Checks what the program has written, and shows it to the operator. */
  void store(long millis) {
    run.attempts.clear();
    for (String name : disk.list(records + "/attempts")) {
      JobRecord.Attempt attempt = attempt(name);
      check(name, attempt, millis);
      List<JobRecord.Attempt> all =
          run.attempts.computeIfAbsent(
              requireNonNullElse(attempt.index(), -1), any -> new ArrayList<>());
      all.add(attempt);
      all.sort(Comparator.comparing(JobRecord.Attempt::number));
    }
    for (String result : disk.list(records + "/results")) {
      run.results.put(Integer.valueOf(element(result)), Integer.valueOf(result.split("\\.", 2)[1]));
    }
    String failed = disk.text(records + "/first-failure").strip();
    run.firstFailure = failed.isEmpty() ? null : attempt(failed);
    if (run.start != null && !disk.exists(records + "/start")) {
      run.start = null;
      run.returned = run.answers.size();
    }
    run.secrets &= disk.exists(run.directory.secrets());
    run.news |= disk.exists(run.directory.spool());
    disk.remove(run.directory.spool());
  }

  private void check(String name, JobRecord.Attempt attempt, long millis) {
    Fields ended = attempt.ended();
    if (alive.containsKey(name)
        && Stream.of("time", "surveying", "superseded")
            .anyMatch(field -> ended.text(field) != null)) {
      alive.putIfAbsent(name, millis);
    }
    if (attempt.cause() == Cause.Succeeded) {
      assertThat(completed).as("the work behind a success").contains(element(name));
    }
    if (attempt.conclusive()) {
      String outcome = name + " " + attempt.cause() + " " + ended.text("exitCode");
      assertThat(finals.computeIfAbsent(element(name), any -> outcome))
          .as("the final record")
          .isEqualTo(outcome);
    }
  }

  private JobRecord.Attempt attempt(String name) {
    String folder = records + "/attempts/" + name;
    return new JobRecord.Attempt(
        Integer.parseInt(name.split("\\.", 2)[1]),
        Fields.parse(disk.text(folder + "/started")),
        Fields.parse(disk.text(folder + "/ended")),
        disk.exists(folder + "/rank-0") ? "node1:1" : null,
        null,
        name.startsWith("job.") ? null : Integer.valueOf(element(name)));
  }

  private void mark(String record, boolean there) {
    if (there) {
      disk.put(records + "/" + record, "");
    } else {
      disk.remove(records + "/" + record);
    }
  }

  private static String element(String attempt) {
    return attempt.substring(0, attempt.indexOf('.'));
  }
}
