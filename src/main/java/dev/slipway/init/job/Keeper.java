package dev.slipway.init.job;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.launcher.Signals;
import dev.slipway.launch.JobSettings;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.LogNames;
import dev.slipway.run.Turn;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The workload of a kept allocation. It does for the jobs in its queue what Slurm does for others:
 * starts their batch scripts, one at a time, and has them wait again if they ask for that.
 */
final class Keeper {
  private static final long LOOK_MILLIS = 100;
  private static final int TERMINATED = 128 + Signals.TERM;

  private final BatchStart allocation;
  private final Host host;
  private final Slurm slurm;
  private final Disk disk;
  private final BestEffort tries;
  private final Waiter waiter;
  private final String queue;

  Keeper(BatchStart allocation, Host host, Slurm slurm, Disk disk) {
    this.allocation = allocation;
    this.host = host;
    this.slurm = slurm;
    this.disk = disk;
    tries = new BestEffort(disk);
    waiter = new Waiter(host, false);
    queue = allocation.directory().records() + "/queue";
  }

  /** Returns its exit code, once it has been idle for so long. */
  int run(int idleSeconds) {
    Long left = new Controller(allocation, slurm, waiter).secondsLeft();
    long end = left == null ? Long.MAX_VALUE : host.millis() + left * 1000;
    long idleSince = host.millis();
    while (!waiter.terminated()) {
      BatchStart job = next();
      if (job != null) {
        giveTurn(job, end);
        idleSince = host.millis();
      } else if (host.millis() - idleSince >= idleSeconds * 1000L) {
        waiter.say("the allocation has been idle for " + idleSeconds + " s, and ends");
        return 0;
      } else {
        waiter.sleep(LOOK_MILLIS);
      }
    }
    return TERMINATED;
  }

  /** The oldest job that may run. A ticket's name is two times, and then the key of its run. */
  private @Nullable BatchStart next() {
    disk.refresh(allocation.directory().records(), "queue");
    for (String ticket : new TreeSet<>(disk.list(queue))) {
      String[] parts = ticket.split("\\.", 3);
      JobDirectory job =
          new JobDirectory(allocation.directory().stateDir(), parts[parts.length - 1]);
      List<String> names = disk.refresh(job.records(), "");
      Turn turn = Turn.in(Fields.parse(disk.read(job.records() + "/" + Turn.RECORD, 0, 1024)));
      boolean waits = turn.state() == Turn.State.PENDING || turn.state() == Turn.State.RUNNING;
      if (!waits || names.contains("cancel") || names.contains("verdict")) {
        tries.remove(queue + "/" + ticket);
      } else if (names.contains("batch") && !names.contains("suspend")) {
        // It was running when Slurm requeued the allocation.
        int restarts = turn.restarts() + (turn.state() == Turn.State.RUNNING ? 1 : 0);
        BatchStart start = start(job, restarts);
        if (start != null) {
          return start;
        }
        tries.remove(queue + "/" + ticket);
      }
    }
    return null;
  }

  private @Nullable BatchStart start(JobDirectory job, int restarts) {
    Environment env =
        allocation
            .env()
            .with(
                restarts == 0 ? Map.of() : Map.of("SLURM_RESTART_COUNT", String.valueOf(restarts)),
                List.of("SLURM_RESTART_COUNT", "SLIPWAY_ATTEMPT", "SLIPWAY_DONE"));
    String log = job.records() + "/" + LogNames.ofSlurm(null);
    try {
      JobSettings settings =
          JobSettings.parse(disk.read(job.records() + "/launch.json", 0, 4 << 20));
      if (settings.kept() != null) {
        return new BatchStart(job, settings, env, job.path(), log, log, List.of());
      }
    } catch (IllegalArgumentException e) {
      waiter.say(job.key() + " cannot run: " + e.getMessage());
    }
    record(
        job, new Turn(Turn.State.FAILED, restarts, allocation.restarts(), InitFailure.EXIT_CODE));
    return null;
  }

  private void giveTurn(BatchStart job, long end) {
    JobDirectory directory = job.directory();
    String requeued = directory.records() + "/" + KeptSlurm.REQUEUED;
    tries.remove(requeued);
    record(directory, new Turn(Turn.State.RUNNING, job.restarts(), allocation.restarts(), 0));
    waiter.say("running " + directory.key());
    int code = new KeptJob(job, host, slurm, disk, waiter, end).run();
    if (waiter.terminated()) {
      return;
    }
    AttemptRecords records = new AttemptRecords(job, disk);
    boolean killed = records.isOpen(records.numberOfThisStart());
    if (killed) {
      slurm.signalTasks("KILL");
    }
    Turn.State ended = code == 0 ? Turn.State.COMPLETED : Turn.State.FAILED;
    record(
        directory,
        killed || disk.exists(requeued) || disk.exists(directory.records() + "/suspend")
            ? new Turn(Turn.State.PENDING, job.restarts() + 1, allocation.restarts(), 0)
            : new Turn(ended, job.restarts(), allocation.restarts(), code));
  }

  /** A turn that is not on record would be given for ever. */
  private void record(JobDirectory job, Turn turn) {
    String path = job.records() + "/" + Turn.RECORD;
    try {
      disk.remove(path + ".draft");
      disk.write(path + ".draft", 0, turn.fields());
      disk.rename(path + ".draft", path);
      disk.write(job.spool(), 0, "");
    } catch (IOException e) {
      if (disk.exists(job.records())) {
        throw new InitFailure("the turn of " + job.key() + " cannot be recorded", e);
      }
    }
  }
}
