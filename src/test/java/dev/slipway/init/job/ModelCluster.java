package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.launcher.Signals;
import dev.slipway.site.FakeRun;
import dev.slipway.site.FakeSlurm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Moves a {@link FakeSlurm}'s jobs as a scheduler and their workloads would, with the real program
 * as each one's batch script. {@link ModelRun} checks every step.
 */
public final class ModelCluster {
  public static final int RESTART_LIMIT = 2;

  private static final int ALL_STEPS = 1000;

  /** "KEY ELEMENT.ATTEMPT" for each start of a workload. */
  public final List<String> starts = new ArrayList<>();

  /** The runs to which Slurm has done something that no record of theirs can tell of. */
  public final Set<FakeRun> harmed = new HashSet<>();

  /** The runs whose work was completed out of Slurm's reach, after Slurm had ended them. */
  public final Set<FakeRun> outlived = new HashSet<>();

  private final FakeSlurm slurm;
  private final Random random;
  private final Consumer<String> trace;
  private final long[] clock = {1_000_000};
  private final Map<FakeRun, ModelRun> runs = new HashMap<>();
  private final Map<FakeSlurm.Row, ModelStart> running = new HashMap<>();

  /** Those that Slurm has given up, and that go on where it cannot reach them. */
  private final List<ModelStart> strays = new ArrayList<>();

  private boolean faults;

  public ModelCluster(FakeSlurm slurm, Random random, Consumer<String> trace) {
    this.trace = trace;
    this.slurm = slurm;
    this.random = random;
  }

  /** Whether the workload of each of so many elements has done its work. */
  public boolean hasCompleted(FakeRun run, int elements) {
    return runs.containsKey(run) && runs.get(run).completed.size() == elements;
  }

  /** Ends the threads of the programs that still run. */
  public void close() {
    Stream.concat(running.values().stream(), strays.stream())
        .forEach(start -> start.program.kill());
  }

  /**
   * Moves one job on. With faults, nodes die, people cancel, programs are killed, signals and
   * answers are lost, and the controller forgets.
   */
  public void move(FakeSlurm.Row row, boolean withFaults) {
    faults = withFaults;
    clock[0] += 100;
    moveStray();
    ModelStart start = running.get(row);
    if (start != null) {
      move(row, start);
    } else if (row.entry().ended()) {
      row.forgotten |= chance(3);
    } else if (chance(24)) {
      row.state = "CANCELLED";
      harmed.add(row.run);
    } else if (!row.held && dependencyIsMet(row)) {
      begin(row);
    }
  }

  private boolean chance(int oneIn) {
    return faults && random.nextInt(oneIn) == 0;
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

  /** The start claim is the shell's. */
  private void begin(FakeSlurm.Row row) {
    FakeRun run = row.run;
    if (!run.claimStart(row.id) || run.cancelled || run.verdict != null) {
      row.state = "FAILED";
      return;
    }
    row.state = "RUNNING";
    ModelStart start = new ModelStart(slurm, row, runs.computeIfAbsent(run, ModelRun::new), clock);
    int[] broken = {0};
    start.controller.fate = () -> fate(start, broken);
    running.put(row, start);
    advance(row, start);
  }

  /**
   * A script that cannot ask at all leaves its end to Slurm, which is no matter of these records.
   */
  private FakeController.Fate fate(ModelStart start, int[] broken) {
    if (broken[0]-- > 0) {
      harmed.add(runOf(start));
      return FakeController.Fate.COMMAND_BROKEN;
    }
    broken[0] = !start.isScript() && chance(40) ? 4 : 0;
    return start.cutOff || chance(6)
        ? FakeController.Fate.NOT_SENT
        : chance(8) ? FakeController.Fate.ANSWER_LOST : FakeController.Fate.ANSWERED;
  }

  private FakeRun runOf(ModelStart start) {
    return runs.keySet().stream()
        .filter(run -> run.directory.equals(start.job.directory()))
        .findFirst()
        .orElseThrow();
  }

  private void move(FakeSlurm.Row row, ModelStart start) {
    boolean holdsNodes = row.entry().running() && row.restarts == start.restarts();
    if (!holdsNodes && !start.evicted) {
      evict(start, row.restarts > start.restarts() ? " DUE TO JOB REQUEUE" : "");
    } else if (start.isPreparing()) {
      prepare(row, start);
    } else if (start.hasTasks() && (row.terminated || start.evicted || start.isAskedToSave())) {
      row.terminated = false;
      start.stopTasks();
    } else if (start.hasTasks()) {
      endTasks(row, start);
    }
    if (running.containsKey(row)) {
      advance(row, start);
    }
  }

  /** The signal to the batch script may be lost, or come after that to the tasks. */
  private void evict(ModelStart start, String why) {
    start.evicted = true;
    boolean lost = chance(4);
    if (lost || start.isScript()) {
      harmed.add(runOf(start));
    }
    if (!lost) {
      start.notice(why);
      start.signal(Signals.TERM);
    }
    start.stopTasks();
  }

  private void prepare(FakeSlurm.Row row, ModelStart start) {
    String refusal = "srun: error: Unable to confirm allocation for job 1: ";
    if (start.evicted || chance(20)) {
      start.exit(start.evicted ? 1 : 0);
    } else if (!start.isScript() && chance(12)) {
      start.log(refusal + "Unable to contact slurm controller (connect failure)\n");
      start.exit(1);
    } else if (!start.isScript() && row.element < 0 && row.restarts == 0 && chance(12)) {
      start.log(refusal + "Invalid job id specified\n");
      start.exit(1);
      // A controller that forgets a job forgets those that came later and name it.
      slurm.rows.removeIf(other -> other == row || other.dependency.endsWith(":" + row.id));
      harmed.add(row.run);
      for (int turn = 0; turn < 9; turn++) {
        start.advance(ALL_STEPS);
      }
      start.program.kill();
      running.remove(row);
    } else {
      starts.add(row.run.directory.key() + " " + start.startTasks());
    }
  }

  private void endTasks(FakeSlurm.Row row, ModelStart start) {
    boolean tasks = !start.isScript();
    switch (faults ? random.nextInt(18) : 8 + random.nextInt(10)) {
      case 0 -> row.requeue(false);
      case 1 -> {
        // Slurm gives up the node of the batch script, which goes on with its tasks.
        harmed.add(row.run);
        start.cutOff = tasks;
        if (tasks) {
          strays.add(running.remove(row));
        } else {
          kill(row, start);
        }
        row.requeue(false);
      }
      case 2 -> {
        start.controller.preempted = true;
        harmed.add(row.run);
        start.stopTasks();
      }
      case 3 -> {
        if (start.job.settings().checkpointSignal() != null) {
          start.signal(Signals.URG);
        } else {
          row.state = "TIMEOUT";
          evict(start, " DUE TO TIME LIMIT");
        }
      }
      case 4, 5 -> {
        if (tasks) {
          start.controller.dead.add("node2");
          start.log("srun: error: Node failure on node2\n");
          start.abandonTasks(1);
        }
      }
      case 6, 7, 8 -> {
        if (tasks) {
          start.report("hung", "silentSeconds=9");
        }
        start.exit(1);
      }
      case 9, 10, 11 -> {
        start.report("failure", "exitCode=3 rank=0 node=node" + (1 + random.nextInt(2)));
        start.exit(3);
      }
      default -> start.complete();
    }
  }

  private void advance(FakeSlurm.Row row, ModelStart start) {
    boolean doomed = chance(25);
    start.advance(doomed || chance(4) ? random.nextInt(14) : ALL_STEPS);
    if (doomed && !start.program.hasEnded()) {
      harmed.add(row.run);
      kill(row, start);
    }
    if (!start.program.hasEnded()) {
      return;
    }
    running.remove(row);
    Integer code = start.program.exitCode();
    if (row.entry().running() && row.restarts == start.restarts()) {
      row.state = Objects.equals(code, 0) ? "COMPLETED" : "FAILED";
    }
    trace.accept(
        "%s exits with %s and is %s after %s"
            .formatted(
                row.run.directory.key(), code, row.state, row.run.attempts.get(row.element)));
    if (row.state.equals("COMPLETED")) {
      assertThat(runs.get(row.run).completed)
          .as("what Slurm calls completed")
          .contains(start.job.element());
    }
  }

  /** Slurm ends the steps of a job whose batch script is gone. */
  private void kill(FakeSlurm.Row row, ModelStart start) {
    start.program.kill();
    start.exit(137);
    running.remove(row);
  }

  /** Its tasks may finish their work, and its program record that, at any later time. */
  private void moveStray() {
    if (!strays.isEmpty() && random.nextInt(4) == 0) {
      ModelStart stray = strays.remove(0);
      FakeRun run = runOf(stray);
      if (slurm.rows.stream().allMatch(row -> row.run != run || row.entry().ended())) {
        outlived.add(run);
      }
      stray.complete();
      stray.advance(ALL_STEPS);
      stray.program.kill();
    }
  }
}
