package dev.slipway.init.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.init.launcher.Signals;
import dev.slipway.launch.JobSettings;
import dev.slipway.slurm.TimeLimit;
import java.util.ArrayList;
import java.util.List;

/**
 * One turn of a job in a kept allocation. Its batch script gets the signals that Slurm would send.
 */
final class KeptJob {
  private static final long LOOK_MILLIS = 500;
  private static final long WIND_UP_MILLIS = 10_000;
  private static final long NEVER = Long.MAX_VALUE;

  private final BatchStart job;
  private final JobSettings.Kept limits;
  private final Host host;
  private final Slurm slurm;
  private final Disk disk;
  private final Waiter waiter;
  private final long allocationEnd;
  private final AttemptRecords attempts;
  private final int firstAttempt;
  private final long began;
  private int process;
  private long killAt = NEVER;
  private boolean warned;
  private boolean tasksTold;

  KeptJob(BatchStart job, Host host, Slurm slurm, Disk disk, Waiter waiter, long allocationEnd) {
    this.job = job;
    this.limits = requireNonNull(job.settings().kept());
    this.host = host;
    this.slurm = slurm;
    this.disk = disk;
    this.waiter = waiter;
    this.allocationEnd = allocationEnd;
    attempts = new AttemptRecords(job, disk);
    firstAttempt = attempts.numberOfThisStart();
    began = host.millis();
  }

  /** Returns the batch script's exit code. */
  int run() {
    waiter.forget();
    process =
        host.start(
            Host.Kind.STEP,
            intoItsLog(
                "mkdir -p \"$1\"; cd \"$1\" && exec /bin/bash \"$2\"",
                job.workdir(),
                job.directory().batch()),
            job.env());
    while (true) {
      Host.Event event = waiter.next(LOOK_MILLIS);
      if (event instanceof Host.Exited exit && exit.process() == process) {
        return exit.code();
      } else if (event != null && Waiter.isTerm(event)) {
        host.kill(process, Signals.TERM);
      } else {
        attend();
      }
    }
  }

  private void attend() {
    long now = host.millis();
    List<String> names = disk.refresh(job.directory().records(), "");
    long deadline = deadline(names);
    if (!warned
        && limits.leadSeconds() > 0
        && now >= Math.min(deadline, allocationEnd) - limits.leadSeconds() * 1000L) {
      warned = true;
      host.kill(process, Signals.URG);
    }
    boolean ordered = names.contains("cancel") || names.contains("suspend");
    if (killAt == NEVER && (ordered || now >= deadline)) {
      if (!ordered) {
        String notice = "echo '*** THE JOB IS STOPPED DUE TO TIME LIMIT ***'";
        host.run(List.of(intoItsLog(notice)), job.env(), 10, true);
      }
      killAt = now + limits.graceSeconds() * 1000L + WIND_UP_MILLIS;
      host.kill(process, Signals.TERM);
    }
    if (now >= killAt) {
      host.kill(-process, Signals.KILL);
    } else if (killAt != NEVER && !tasksTold) {
      tasksTold = slurm.signalTasks("TERM") instanceof SlurmAnswer.Yes;
    }
  }

  /** By the job's own limit, which may have been changed. */
  private long deadline(List<String> records) {
    String changed =
        records.contains("updates")
            ? disk.read(job.directory().records() + "/updates/time", 0, 64)
            : "";
    long seconds =
        changed.matches("[0-9]{0,5}-?[0-9:]{8}|UNLIMITED")
            ? TimeLimit.parse(changed).seconds()
            : limits.seconds();
    return seconds > 0 ? began + (seconds + waitSeconds()) * 1000 : NEVER;
  }

  /** An attempt may wait out the last one's lease, which Slurm would have it do in the queue. */
  private int waitSeconds() {
    return requireNonNullElse(attempts.read(firstAttempt, "started").number("wait"), 0);
  }

  private List<String> intoItsLog(String script, String... arguments) {
    List<String> words =
        new ArrayList<>(List.of("/bin/bash", "-c", "exec >>\"$0\" 2>&1; " + script, job.stderr()));
    words.addAll(List.of(arguments));
    return words;
  }
}
