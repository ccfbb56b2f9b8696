package dev.slipway.init.job;

import static java.util.Objects.requireNonNull;

import dev.slipway.attempt.Next;
import dev.slipway.init.launcher.Signals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts an attempt's srun or script, and attends to it until it ends. */
final class RunningWorkload {
  private static final long NEVER = Long.MAX_VALUE / 2;
  private static final int SCRATCH_SECONDS = 60;
  private static final int SENTINELS = 2;

  /** Once srun has killed its step, so long is left for the tasks' nodes to confirm it. */
  private static final long CONFIRM_MILLIS = 5000;

  private final BatchStart job;
  private final Host host;
  private final Waiter waiter;
  private final Controller controller;
  private final AttemptRecords records;
  private final @Nullable PackDuties pack;
  private final BatchParts parts;
  private final boolean script;
  private final List<Integer> sentinels = new ArrayList<>();

  private Next.Begin attempt = new Next.Begin(0, 0, "", "");
  private boolean restarted;
  private int process;
  private boolean toldOfTerm;
  private long logStart;
  private long logSeen;
  private long giveUpAt;

  RunningWorkload(
      BatchStart job,
      Host host,
      Waiter waiter,
      Controller controller,
      AttemptRecords records,
      @Nullable PackDuties pack) {
    this.pack = pack;
    this.job = job;
    this.host = host;
    this.waiter = waiter;
    this.controller = controller;
    this.records = records;
    parts = new BatchParts(job);
    script = job.settings().script() != null;
  }

  /** Starts it, and then does as {@link #await}. */
  Host.@Nullable Exited run(Next.Begin attempt, boolean restarted) {
    this.attempt = attempt;
    this.restarted = restarted;
    logSeen = -1;
    giveUpAt = NEVER;
    waiter.forget();
    process =
        host.start(
            script ? Host.Kind.SCRIPT : Host.Kind.STEP,
            parts.launch(attempt, restarted),
            parts.environment(attempt));
    postSentinels();
    return await();
  }

  /** Waits for its end. Returns null, once, when SIGTERM has come while it runs. */
  Host.@Nullable Exited await() {
    while (true) {
      Host.Event event =
          waiter.next(pack != null ? pack.round() : job.settings().inPlace() ? limitWait() : NEVER);
      if (event instanceof Host.Exited exit && exit.process() == process) {
        tidy();
        return exit;
      } else if (event instanceof Host.Exited exit) {
        sentinels.remove(Integer.valueOf(exit.process()));
      } else if (event instanceof Host.Signalled got) {
        passOn(got);
        if (Waiter.isTerm(got) && !toldOfTerm) {
          toldOfTerm = true;
          return null;
        }
      }
    }
  }

  /** Slurm signals running tasks itself, but knows nothing of what comes before srun. */
  private void passOn(Host.Signalled got) {
    boolean preparing = !script && !records.hasLaunched(attempt.number());
    if (preparing && (Waiter.isTerm(got) || (waiter.isWarning(got) && restarted))) {
      host.kill(-process, Signals.TERM);
    } else if (waiter.isWarning(got)) {
      controller.signalTasks(requireNonNull(job.settings().checkpointSignal()));
    } else if (script && Signals.isForScripts(got.signal())) {
      host.kill(process, got.signal());
    }
  }

  /**
   * Once srun has killed its step, it waits for a dead node's tasks until Slurm gives the node up,
   * which takes five minutes by default. The survey can tell sooner. Returns when to look again.
   */
  private long limitWait() {
    if (logSeen < 0 && !records.hasLaunched(attempt.number())) {
      return 500;
    }
    long size = records.logSize();
    if (logSeen >= 0 && size != logSeen && giveUpAt == NEVER) {
      // From a little earlier, since a line may have been half written.
      boolean ending = records.log(Math.max(logStart, logSeen - 200)).stepIsEnding();
      giveUpAt = ending ? host.millis() + CONFIRM_MILLIS : NEVER;
    }
    logStart = logSeen < 0 ? size : logStart;
    logSeen = size;
    if (host.millis() >= giveUpAt) {
      waiter.say("srun is still waiting for tasks that it has killed; asking their nodes");
      host.kill(process, Signals.KILL);
      giveUpAt = NEVER + 1;
    }
    return Math.min(2000, giveUpAt - host.millis());
  }

  /**
   * With --no-kill, Slurm lets a job run on without the node of its batch script, so somebody must
   * requeue it. Two of the other nodes keep that watch, each in a step that the other's death does
   * not end.
   */
  private void postSentinels() {
    if (job.settings().nodes() == 0 && pack == null) {
      return;
    }
    for (int sentinel : sentinels) {
      host.kill(-sentinel, Signals.TERM);
    }
    sentinels.clear();
    List<String> others = new ArrayList<>(restarted ? controller.nodes() : job.nodesOf(""));
    others.remove(job.node());
    for (String node : others.subList(Math.max(0, others.size() - SENTINELS), others.size())) {
      sentinels.add(
          host.start(Host.Kind.STEP, parts.sentinel(node), SlurmCommands.forSteps(job.env())));
    }
  }

  /** What {@code setup} has left in the background would meet the next attempt's. */
  private void tidy() {
    if (job.settings().inPlace()) {
      host.kill(-process, Signals.KILL);
    }
    if (records.hasScratch(attempt.number())) {
      host.run(
          List.of(parts.removeScratch(attempt)),
          parts.environment(attempt),
          SCRATCH_SECONDS,
          false);
    }
  }
}
