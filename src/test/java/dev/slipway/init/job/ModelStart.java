package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.input.Environment;
import dev.slipway.launch.JobSettings;
import dev.slipway.site.FakeSlurm;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** One start of a batch script: the real program, on a made-up node with made-up tasks. */
final class ModelStart implements Host {
  private static final int WORKLOAD = 100;
  private static final String NOTICE = "*** JOB 1 ON node1 CANCELLED AT 0";

  final SteppedProgram program = new SteppedProgram();
  final FakeController controller;
  final BatchStart job;

  /** Slurm has taken the nodes away, and has sent SIGTERM unless that was lost. */
  boolean evicted;

  /** No longer in reach of Slurm, though it has the disk. */
  boolean cutOff;

  private final ModelRun run;
  private final long[] clock;
  private final Queue<Event> events = new ArrayDeque<>();
  private long wakeAt;

  /** The attempt whose workload has been launched and has not exited. */
  private String launched;

  private boolean tasksRun;
  private boolean askedToSave;

  ModelStart(FakeSlurm slurm, FakeSlurm.Row row, ModelRun run, long[] clock) {
    this.run = run;
    this.clock = clock;
    JobSettings settings = JobSettings.parse(row.run.text("launch.json"));
    controller = new FakeController(slurm, row, settings.nodes() > 0 ? 3 : 2);
    List<String> env =
        List.of(
            "SLURM_JOB_ID=" + row.id,
            "SLURM_ARRAY_TASK_ID=" + (row.element < 0 ? "" : row.element),
            "SLURM_RESTART_COUNT=" + row.restarts,
            "SLURMD_NODENAME=node1",
            "SLURM_JOB_NODELIST=" + String.join(",", controller.nodes));
    String log = row.run.directory.records() + "/log-" + row.element;
    job =
        new BatchStart(row.run.directory, settings, new Environment(env), "/", log, log, List.of());
    program.start(job, this, controller, run.disk);
  }

  int restarts() {
    return job.restarts();
  }

  boolean isScript() {
    return job.settings().script() != null;
  }

  boolean isPreparing() {
    return launched != null && !tasksRun;
  }

  boolean hasTasks() {
    return tasksRun;
  }

  boolean isAskedToSave() {
    return askedToSave;
  }

  /** Lets the time pass that the program is waiting for, if it waits for nothing else. */
  void advance(int steps) {
    if (launched == null && events.isEmpty()) {
      clock[0] = Math.max(clock[0], wakeAt);
    }
    run.disk.now = clock[0] / 1000;
    run.load();
    program.advance(steps);
    run.store(clock[0]);
  }

  /** Returns the attempt's name. */
  String startTasks() {
    run.tasksStart(launched, clock[0]);
    tasksRun = true;
    askedToSave = false;
    controller.tasks = signal -> askedToSave = true;
    if (isScript()) {
      report("script-started", "");
    } else {
      report("enter", "");
      report("rank-0", "tasks=1");
    }
    return launched;
  }

  void report(String record, String fields) {
    run.disk.put(job.attempt(launched) + "/" + record, fields.replace(' ', '\n'));
  }

  void complete() {
    run.completed.add(job.element());
    exit(0);
  }

  /** The tasks save and exit with 0 on SIGTERM, though their work is not done. */
  void stopTasks() {
    if (tasksRun && !isScript()) {
      report("stopped", "");
    }
    exit(tasksRun ? 0 : 143);
  }

  void exit(int code) {
    if (launched != null) {
      run.tasksEnd(launched);
      abandonTasks(code);
    }
  }

  /** srun ends, and tasks that it cannot reach live on. */
  void abandonTasks(int code) {
    events.add(new Exited(WORKLOAD, code, 0));
    launched = null;
    tasksRun = false;
    controller.tasks = null;
  }

  void signal(int signal) {
    events.add(new Signalled(signal));
  }

  void notice(String why) {
    log(NOTICE + why + " ***\n");
  }

  @Override
  public int start(Kind kind, List<String> command, Environment env) {
    if (!command.get(2).startsWith("slipway_part=launch ")) {
      return WORKLOAD + 1;
    }
    assertThat(launched).as("a workload that is still there").isNull();
    launched = job.attemptName(Integer.parseInt(env.text("SLIPWAY_ATTEMPT")));
    return WORKLOAD;
  }

  @Override
  public void kill(int process, int signal) {
    if (Math.abs(process) == WORKLOAD && launched != null) {
      stopTasks();
    }
  }

  @Override
  public Event await(long millis) {
    wakeAt = clock[0] + millis;
    while (events.isEmpty() && clock[0] < wakeAt) {
      program.pause();
    }
    wakeAt = 0;
    return events.poll();
  }

  @Override
  public List<Printed> run(
      List<List<String>> commands, Environment env, int seconds, boolean shielded) {
    throw new AssertionError("nothing has made scratch directories: " + commands);
  }

  @Override
  public void log(String text) {
    run.disk.put(job.stderr(), run.disk.text(job.stderr()) + text);
  }

  @Override
  public long millis() {
    return clock[0];
  }
}
