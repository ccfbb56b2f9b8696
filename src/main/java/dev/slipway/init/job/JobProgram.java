package dev.slipway.init.job;

import dev.slipway.attempt.AttemptDecision;
import dev.slipway.attempt.AttemptEvent;
import dev.slipway.attempt.AttemptHistory;
import dev.slipway.attempt.AttemptPolicy;
import dev.slipway.attempt.Effect;
import dev.slipway.attempt.JobLog;
import dev.slipway.attempt.Next;
import dev.slipway.attempt.NodeReports;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.attempt.Standing;
import dev.slipway.init.launcher.Signals;
import dev.slipway.launch.JobSettings;
import dev.slipway.launch.PackSettings;
import dev.slipway.run.UsageCounts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job's batch script becomes. It asks {@link AttemptPolicy} what to do, does that, and asks
 * again, until it is told to exit. All that it knows is in the run's records, so it can be killed
 * at any moment.
 */
public final class JobProgram {
  private static final int NOT_LAUNCHED = 128 + Signals.TERM;
  private static final int REPLAY_SECONDS = 20;

  private final BatchStart job;
  private final Host host;
  private final Disk disk;
  private final Waiter waiter;
  private final Controller controller;
  private final AttemptRecords records;
  private final RecordWriter writer;
  private final RunningWorkload workload;
  private final @Nullable PackDuties pack;

  private Next.Begin attempt = new Next.Begin(0, 0, "", "");
  private int begun;
  private long logStart;
  private long cpuMillis;

  public JobProgram(BatchStart job, Host host, Slurm slurm, Disk disk) {
    this.job = job;
    this.host = host;
    this.disk = disk;
    waiter = new Waiter(host, job.settings().checkpointSignal() != null);
    controller = new Controller(job, slurm, waiter);
    records = new AttemptRecords(job, disk);
    writer = new RecordWriter(job, disk);
    PackSettings packing = job.settings().packing();
    pack = packing == null ? null : new PackDuties(job, packing, host, disk, waiter, writer);
    workload = new RunningWorkload(job, host, waiter, controller, records, pack);
  }

  /** Returns the batch script's exit code. */
  public int run() {
    attempt = new Next.Begin(records.numberOfThisStart(), 0, "", "");
    // If Slurm has started this attempt twice, the first start may be about to record its end.
    for (int i = 0; i < REPLAY_SECONDS && records.isOpen(attempt.number()); i++) {
      waiter.sleep(1000);
    }
    Next next = settle(null);
    while (!(next instanceof Next.Exit exit)) {
      next = next instanceof Next.Begin begin ? begin(begin) : launch((Next.Launch) next);
    }
    return exit.code();
  }

  private Next begin(Next.Begin begin) {
    attempt = begin;
    begun++;
    logStart = records.logSize();
    DirectoryRepair.restore(job, disk, begin.number());
    return switch (writer.begin(begin, now())) {
      case TAKEN -> Next.Exit.NOTHING_RAN;
      case NO_SPACE -> decide(new AttemptEvent.NoSpace(writer.diskFull()));
      case WON -> {
        if (begin.waitSeconds() == 0) {
          yield new Next.Launch(0);
        }
        sleepUnlessStopped(begin.waitSeconds());
        yield decide(new AttemptEvent.Waited());
      }
    };
  }

  private Next launch(Next.Launch launch) {
    sleepUnlessStopped(launch.waitSeconds());
    if (isStopped()) {
      return settle(NOT_LAUNCHED);
    }
    if (pack != null && !pack.beforeLaunch(attempt.number(), controller)) {
      return decide(new AttemptEvent.NothingLeft());
    }
    Host.Exited exit = workload.run(attempt, begun > 1);
    while (exit == null) {
      for (Effect effect : AttemptPolicy.onTerm(restart(), history(), waiter.warned(), log())) {
        carryOut(effect);
      }
      exit = workload.await();
    }
    JobSettings.UserScript script = job.settings().script();
    cpuMillis = script != null && script.countsCpu() ? Math.max(1, exit.cpuMillis()) : 0;
    DirectoryRepair.restore(job, disk, attempt.number());
    return settle(exit.code());
  }

  /** Slurm warns of the time limit once, so tasks that have yet to start again are not started. */
  private boolean isStopped() {
    return waiter.terminated() || (waiter.warned() && begun > 1);
  }

  private void sleepUnlessStopped(int seconds) {
    long end = host.millis() + seconds * 1000L;
    while (host.millis() < end && !isStopped()) {
      waiter.sleep(end - host.millis());
    }
  }

  /**
   * Decides on the start, or on a workload that has ended with this code, and answers what that
   * asks.
   */
  private Next settle(@Nullable Integer exitCode) {
    Findings found = new Findings();
    while (true) {
      Next next = decide(exitCode == null ? start(found) : end(exitCode, found));
      if (!(next instanceof Next.Ask ask)) {
        return next;
      }
      switch (ask.question()) {
        case SIGNAL, RECORDS -> {
          waiter.sleep(ask.question() == Next.Question.SIGNAL ? 500 : 5000);
          found.awaited = true;
        }
        case STANDING -> found.standing = controller.standing();
        case SURVEY -> survey(found);
        case EXCLUSION -> found.excludable = isExcludable(ask.nodes());
        case HOLD -> {
          if (controller.control(Effect.Control.HOLD)) {
            return Next.Exit.NOTHING_RAN;
          }
          found.holdRefused = true;
        }
      }
    }
  }

  private AttemptEvent start(Findings found) {
    return job.settings().script() != null
        ? new AttemptEvent.ScriptStart(found.holdRefused)
        : new AttemptEvent.TasksStart(nodes(found, List.of(), Map.of()));
  }

  private AttemptEvent end(int exitCode, Findings found) {
    int number = attempt.number();
    AttemptEvent.TasksEnd end =
        new AttemptEvent.TasksEnd(
            exitCode,
            waiter.terminated(),
            waiter.warned(),
            found.awaited,
            found.standing,
            records.reports(number),
            nodes(found, job.nodesOf(attempt.nodes()), records.read(number, "checks").numbers()),
            log(),
            writer.probeDisk(number));
    String unbuilt = records.read(number, "build-failure").text("message");
    if (unbuilt != null) {
      return new AttemptEvent.BuildFailure(unbuilt, end.diskError());
    }
    if (pack != null) {
      return new AttemptEvent.WorkersEnd(end, pack.backlog(number));
    }
    return job.settings().script() != null ? new AttemptEvent.ScriptEnd(end, job.node()) : end;
  }

  private NodeReports nodes(Findings found, List<String> used, Map<String, Integer> checks) {
    return new NodeReports(
        job.nodesOf(""),
        used,
        job.tasksPerNode(used.size()),
        checks,
        found.survey,
        found.surveySeconds,
        found.excludable);
  }

  /**
   * The tasks' lease runs out from the note. A silent controller may mean that this node is the one
   * that is cut off, so nothing is decided without it.
   */
  private void survey(Findings found) {
    long began = now();
    writer.note(job.attemptName(attempt.number()), List.of("surveying=1"));
    List<String> nodes = controller.nodes();
    found.survey =
        nodes.isEmpty()
            ? Map.of()
            : controller.visit(new BatchParts(job).endLeftovers(), nodes, 30).answers();
    found.surveySeconds = (int) (now() - began);
  }

  private boolean isExcludable(String nodes) {
    boolean excludable = controller.couldRunWithout(nodes);
    if (!excludable) {
      waiter.say(
          "Slurm has not said that the job could run without "
              + nodes
              + ", so that is not excluded");
    }
    return excludable;
  }

  /**
   * An end that cannot be recorded is not acted on: nothing may follow it, and it is no success.
   */
  private Next decide(AttemptEvent event) {
    AttemptDecision decision = AttemptPolicy.decide(restart(), history(), event);
    for (Effect effect : decision.effects()) {
      if (!carryOut(effect)) {
        waiter.say("the end of this attempt cannot be recorded in " + job.directory().records());
        return decision.next() instanceof Next.Exit exit && exit.code() != 0
            ? exit
            : Next.Exit.NOTHING_RAN;
      }
    }
    return decision.next();
  }

  private boolean carryOut(Effect effect) {
    int number = attempt.number();
    if (effect instanceof Effect.End end) {
      if (pack != null) {
        pack.beforeEnd(end);
      }
      boolean own = begun > 0 && end.ending().attempt().equals(job.attemptName(number));
      UsageCounts script = new UsageCounts(cpuMillis, 0, 0);
      return writer.end(end, own ? records.usage(number, now()).plus(script) : null, now());
    } else if (effect instanceof Effect.Publish again) {
      writer.publish(again.ending());
    } else if (effect instanceof Effect.Say say) {
      waiter.say(say.text());
    } else if (effect instanceof Effect.NoteCause note) {
      writer.note(job.attemptName(number), List.of("cause=" + note.cause()));
    } else if (effect instanceof Effect.Supersede earlier) {
      writer.supersede(earlier.attempt());
    } else if (effect instanceof Effect.KeepTail tail) {
      writer.keepTail(number, tail.log());
    } else if (effect instanceof Effect.Withdraw) {
      writer.withdraw(number);
    } else if (effect instanceof Effect.ReturnClaim claim) {
      writer.returnClaim(number, claim.submission());
    } else if (effect instanceof Effect.Exclude exclude) {
      controller.exclude(exclude.nodes());
    } else {
      controller.control((Effect.Control) effect);
    }
    return true;
  }

  private @Nullable RestartPolicy restart() {
    return pack == null ? job.settings().restart() : pack.policy(attempt.number());
  }

  private AttemptHistory history() {
    return records.history(attempt.number(), now());
  }

  private JobLog log() {
    return records.log(logStart);
  }

  private long now() {
    return host.millis() / 1000;
  }

  /** The answers so far to one decision's questions. */
  private static final class Findings {
    boolean awaited;
    boolean holdRefused;
    @Nullable Standing standing;
    @Nullable Map<String, Integer> survey;
    int surveySeconds;
    @Nullable Boolean excludable;
  }
}
