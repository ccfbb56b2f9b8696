package dev.slipway.operator;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.Cause;
import dev.slipway.launch.Fields;
import dev.slipway.launch.JobRecord;
import dev.slipway.site.FakeRun;
import dev.slipway.site.FakeSlurm;
import dev.slipway.slurm.QueueEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Moves a {@link FakeSlurm}'s jobs as a scheduler and their batch scripts would, and keeps count.
 */
final class ModelCluster {
  static final int RESTART_LIMIT = 2;

  /** "KEY ELEMENT RESTART" for each start of a workload. */
  final List<String> starts = new ArrayList<>();

  /** The runs to which Slurm has done something that no record of theirs can tell of. */
  final Set<FakeRun> harmed = new HashSet<>();

  private final FakeSlurm slurm;
  private final Random random;

  ModelCluster(FakeSlurm slurm, Random random) {
    this.slurm = slurm;
    this.random = random;
  }

  /** Moves one job on. With faults, nodes die, people cancel, and the controller forgets. */
  void move(FakeSlurm.Row row, boolean faults) {
    int dice = faults ? random.nextInt(24) : 10 + random.nextInt(14);
    QueueEntry entry = row.entry();
    if (entry.ended()) {
      row.forgotten |= dice < 10;
    } else if (entry.running()) {
      end(row, dice);
    } else if (dice == 0) {
      row.state = "CANCELLED";
      harmed.add(row.run);
    } else if (!row.held && dependencyIsMet(row)) {
      begin(row, dice == 1);
    }
  }

  static boolean isScript(FakeRun run) {
    return run.text("script") != null;
  }

  private static boolean restarts(FakeRun run) {
    return run.directory.key().contains(".restarting.");
  }

  /** As with --kill-on-invalid-dep, a job is cancelled once its dependency cannot be met. */
  private boolean dependencyIsMet(FakeSlurm.Row row) {
    List<FakeSlurm.Row> awaited =
        slurm.rows.stream().filter(other -> row.dependency.equals("afterok:" + other.id)).toList();
    if (!awaited.stream().allMatch(other -> other.entry().ended())) {
      return false;
    }
    if (awaited.stream().allMatch(other -> other.state.equals("COMPLETED"))) {
      row.dependency = "";
      return true;
    }
    row.state = "CANCELLED";
    return false;
  }

  private void begin(FakeSlurm.Row row, boolean srunRefused) {
    FakeRun run = row.run;
    List<JobRecord.Attempt> earlier = run.attempts.getOrDefault(row.element, List.of());
    JobRecord.Attempt last = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
    Cause cause =
        last == null ? Cause.Requeued : requireNonNullElse(last.cause(), Cause.UNRECORDED);
    if (!run.claimStart(row.id) || run.cancelled || run.verdict != null) {
      row.state = "FAILED";
    } else if (run.suspended) {
      row.requeue(true);
    } else if (!isScript(run) && cause.isCounted() && !mayRestart(row, cause)) {
      record(row, cause, 1, true);
    } else if (srunRefused && last == null && row.element < 0 && !isScript(run)) {
      run.start = null;
      run.returned = run.answers.size();
      slurm.rows.remove(row);
      harmed.add(run);
    } else {
      row.state = "RUNNING";
      starts.add(run.directory.key() + " " + row.element + " " + row.restarts);
      run.attempts
          .computeIfAbsent(row.element, any -> new ArrayList<>())
          .add(
              new JobRecord.Attempt(
                  row.restarts, Fields.parse("nodeList=n"), Fields.parse(""), "n:1", null, null));
    }
    run.news = true;
  }

  private void end(FakeSlurm.Row row, int dice) {
    if (row.terminated && row.run.cancelled) {
      record(row, Cause.Cancelled, 143, true);
    } else if (row.terminated || dice == 0) {
      record(row, row.terminated ? Cause.Suspended : Cause.Requeued, 143, false);
      row.requeue(row.run.suspended);
    } else if (dice == 1) {
      harmed.add(row.run);
      row.requeue(false);
    } else if (dice >= 20) {
      record(row, Cause.Succeeded, 0, true);
    } else if (dice >= 18) {
      record(row, Cause.Error, 3, false);
      if (mayRestart(row, Cause.Error)) {
        row.requeue(false);
      } else {
        record(row, Cause.Error, 3, true);
      }
    }
  }

  private static boolean mayRestart(FakeSlurm.Row row, Cause cause) {
    return restarts(row.run)
        && cause == Cause.Error
        && row.run.attempts.get(row.element).stream().filter(one -> one.cause() == cause).count()
            <= RESTART_LIMIT;
  }

  private static void record(FakeSlurm.Row row, Cause cause, int code, boolean last) {
    FakeRun run = row.run;
    List<JobRecord.Attempt> all = run.attempts.get(row.element);
    JobRecord.Attempt open = all.get(all.size() - 1);
    String ended =
        "cause=%s\nexitCode=%d\ntime=1\nfinal=%s".formatted(cause, code, last ? "final" : "");
    JobRecord.Attempt over =
        new JobRecord.Attempt(
            open.number(), open.started(), Fields.parse(ended), "n:1", null, null);
    all.set(all.size() - 1, over);
    run.news = true;
    if (last) {
      row.state = code == 0 ? "COMPLETED" : cause == Cause.Cancelled ? "CANCELLED" : "FAILED";
      run.secrets &= row.element >= 0;
    }
    if (last && row.element >= 0) {
      run.results.put(row.element, code);
      run.firstFailure = run.firstFailure == null && code != 0 ? over : run.firstFailure;
    }
  }
}
