package dev.slipway.init.job;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.Backlog;
import dev.slipway.attempt.Cause;
import dev.slipway.attempt.Effect;
import dev.slipway.attempt.Ending;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.init.pack.PackedAllocation;
import dev.slipway.launch.PackSettings;
import java.io.IOException;
import java.util.List;

/** The moments at which the job's program attends to a packed array. */
final class PackDuties {
  private final BatchStart job;
  private final PackedAllocation allocation;
  private final Host host;
  private final Waiter waiter;
  private final AttemptRecords records;
  private final RecordWriter writer;

  /** Work on the ledger. */
  private interface Duty {
    void perform() throws IOException;
  }

  PackDuties(
      BatchStart job, PackSettings pack, Host host, Disk disk, Waiter waiter, RecordWriter writer) {
    this.job = job;
    this.host = host;
    this.waiter = waiter;
    this.writer = writer;
    records = new AttemptRecords(job, disk);
    int index = Integer.parseInt(job.element());
    allocation = new PackedAllocation(job.directory(), pack, index, disk, writer::tail);
  }

  RestartPolicy policy(int attempt) {
    return allocation.policy(attempt);
  }

  /** The earlier attempts' leases are over by now. Returns false if there is no element to run. */
  boolean beforeLaunch(int attempt, Controller controller) {
    perform(() -> allocation.close(true, this::recordedCause));
    if (Boolean.FALSE.equals(backlog(attempt).left())) {
      return false;
    }
    Long left = controller.secondsLeft();
    Long deadline = left == null ? null : Long.valueOf(host.millis() / 1000 + left);
    writer.note(job.attemptName(attempt), List.of(PackedAllocation.deadline(deadline)));
    return true;
  }

  /** While the workers run. Returns when it is next due. */
  long round() {
    try {
      allocation.round(host.millis());
    } catch (IOException expected) {
      // It is said at the attempt's end, if it lasts.
    }
    return allocation.roundMillis();
  }

  Backlog backlog(int attempt) {
    try {
      return allocation.backlog(attempt);
    } catch (IOException e) {
      waiter.say(String.valueOf(e.getMessage()));
      return new Backlog(null, false);
    }
  }

  /**
   * A worker that has not stopped may live on a node that is cut off, until its lease is over.
   * After SIGTERM there is no time to wait for that, so the next attempt settles what it had.
   */
  void beforeEnd(Effect.End end) {
    Ending ending = end.ending();
    if (!writer.note(ending.attempt(), List.of("surveying=1"))) {
      return;
    }
    perform(
        () -> {
          if (allocation.hasSilentWorkers() && !waiter.terminated()) {
            waiter.sleep(RestartPolicy.LEASE_SECONDS * 1000L);
          }
          allocation.close(
              end.conclusive() || ending.cause() == Cause.Cancelled || !waiter.terminated(),
              attempt ->
                  job.attemptName(attempt).equals(ending.attempt())
                      ? ending.cause()
                      : recordedCause(attempt));
        });
  }

  private Cause recordedCause(int attempt) {
    return requireNonNullElse(
        Cause.named(records.read(attempt, "ended").text("cause")), Cause.UNRECORDED);
  }

  private void perform(Duty duty) {
    try {
      duty.perform();
    } catch (IOException e) {
      waiter.say("the array's ledger cannot be brought up to date: " + e.getMessage());
    }
  }
}
