package dev.slipway.init.job;

import dev.slipway.init.input.Environment;
import dev.slipway.init.launcher.Signals;
import dev.slipway.run.pack.WorkerName;
import dev.slipway.site.FakeSlurm;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;

/** One start of an allocation of a packed array: the real program, with two real workers. */
final class ModelAllocation implements Host {
  private static final int STEP = 100;

  final SteppedProgram program = new SteppedProgram();
  final List<ModelWorker> workers = new ArrayList<>();
  final FakeSlurm.Row row;
  final int restarts;
  final long endsAt;
  private final ModelPack pack;
  private final BatchStart job;
  private final Queue<Event> events = new ArrayDeque<>();
  private boolean stepRuns;

  ModelAllocation(ModelPack pack, FakeSlurm.Row row, long seconds) {
    this.pack = pack;
    this.row = row;
    restarts = row.restarts;
    endsAt = pack.now + seconds * 1000;
    FakeController controller = new FakeController(pack.slurm, row, 2);
    controller.secondsLeft = seconds;
    List<String> env =
        List.of(
            "SLURM_JOB_ID=1",
            "SLURM_ARRAY_TASK_ID=" + row.element,
            "SLURM_RESTART_COUNT=" + restarts,
            "SLURMD_NODENAME=node1",
            "SLURM_JOB_NODELIST=node[1-2]");
    String log = pack.directory.records() + "/log-" + row.element;
    job =
        new BatchStart(
            pack.directory, pack.settings, new Environment(env), "/", log, log, List.of());
    program.start(job, this, controller, pack.disk);
  }

  void advance() {
    program.advance(pack.random.nextInt(8));
    for (ModelWorker worker : workers) {
      if (!worker.frozen) {
        worker.program.advance(pack.random.nextInt(12));
      }
    }
    if (stepRuns && workers.stream().allMatch(one -> one.frozen || one.program.hasEnded())) {
      stepRuns = false;
      boolean clean = workers.stream().allMatch(one -> Objects.equals(one.program.exitCode(), 0));
      events.add(new Exited(STEP, clean ? 0 : 137, 0));
    }
  }

  /** Slurm stops the job, and says why. */
  void terminate(String why) {
    log("*** JOB 1 ON node1 CANCELLED AT 0 DUE TO " + why + " ***\n");
    events.add(new Signalled(Signals.TERM));
    workers.forEach(worker -> worker.signal(Signals.TERM));
  }

  @Override
  public int start(Kind kind, List<String> command, Environment env) {
    if (!command.get(2).startsWith("slipway_part=launch ")) {
      return STEP + 1;
    }
    int attempt = Integer.parseInt(env.text("SLIPWAY_ATTEMPT"));
    pack.disk.put(job.attempt(attempt) + "/enter", "");
    for (int rank = 0; rank < 2; rank++) {
      pack.disk.put(job.attempt(attempt) + "/rank-" + rank, "tasks=2");
      workers.add(new ModelWorker(pack, new WorkerName(row.element, attempt, rank)));
    }
    stepRuns = true;
    return STEP;
  }

  @Override
  public void kill(int process, int signal) {}

  @Override
  public Event await(long millis) {
    long until = pack.now + millis;
    while (events.isEmpty() && pack.now < until) {
      program.pause();
    }
    return events.poll();
  }

  @Override
  public List<Printed> run(
      List<List<String>> commands, Environment env, int seconds, boolean shielded) {
    throw new AssertionError("nothing has made scratch directories: " + commands);
  }

  @Override
  public void log(String text) {
    pack.disk.put(job.stderr(), pack.disk.text(job.stderr()) + text);
  }

  @Override
  public long millis() {
    return pack.now;
  }
}
