package dev.slipway.operator.slurmjob;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.attempt.Cause;
import dev.slipway.attempt.Instruction;
import dev.slipway.run.Fields;
import dev.slipway.run.JobRecord;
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

  /** "KEY ELEMENT ATTEMPT" for each start of a workload. */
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

  private static boolean heals(FakeRun run) {
    return run.directory.key().contains(".healing.");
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
      // A controller that forgets a job forgets those that came later and name it.
      slurm.rows.removeIf(other -> other == row || other.dependency.endsWith(":" + row.id));
      harmed.add(run);
    } else {
      open(row, row.restarts + (last == null ? 0 : last.number() - last.slurmRestarts()));
    }
    run.news = true;
  }

  private void open(FakeSlurm.Row row, int number) {
    row.state = "RUNNING";
    starts.add(row.run.directory.key() + " " + row.element + " " + number);
    Fields started = Fields.parse("nodeList=n\nslurmRestarts=" + row.restarts);
    row.run
        .attempts
        .computeIfAbsent(row.element, any -> new ArrayList<>())
        .add(new JobRecord.Attempt(number, started, Fields.parse(""), "n:1", null, null));
  }

  /** A healing job fails in some way, and does as the real policy says. */
  private void heal(FakeSlurm.Row row) {
    List<JobRecord.Attempt> all = row.run.attempts.get(row.element);
    for (Instruction instruction : ModelScript.afterAFailure(row.run, all, random)) {
      List<String> words = instruction.arguments();
      switch (instruction.verb()) {
        case RECORD -> record(row, String.join("\n", words));
        case CONCLUDE -> record(row, String.join("\n", words) + "\nfinal=final");
        case RESTART -> open(row, Integer.parseInt(words.get(0)));
        case REQUEUE -> row.requeue(false);
        case EXIT -> row.state = row.entry().running() ? "FAILED" : row.state;
        default ->
            assertThat(instruction.verb().name())
                .isIn("SAY", "KEEP_TAIL", "EXCLUDE", "CANCEL_IF_PENDING");
      }
    }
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
    } else if (heals(row.run) && dice >= 14 && dice < 22) {
      heal(row);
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
    if (heals(row.run)) {
      return ModelScript.mayStart(row.run.attempts.get(row.element));
    }
    return restarts(row.run)
        && cause == Cause.Error
        && row.run.attempts.get(row.element).stream().filter(one -> one.cause() == cause).count()
            <= RESTART_LIMIT;
  }

  private static JobRecord.Attempt record(FakeSlurm.Row row, String fields) {
    List<JobRecord.Attempt> all = row.run.attempts.get(row.element);
    JobRecord.Attempt open = all.get(all.size() - 1);
    JobRecord.Attempt over =
        new JobRecord.Attempt(
            open.number(), open.started(), Fields.parse(fields + "\ntime=1"), "n:1", null, null);
    all.set(all.size() - 1, over);
    row.run.news = true;
    return over;
  }

  private static void record(FakeSlurm.Row row, Cause cause, int code, boolean last) {
    FakeRun run = row.run;
    JobRecord.Attempt over =
        record(row, "cause=%s\nexitCode=%d\nfinal=%s".formatted(cause, code, last ? "final" : ""));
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
