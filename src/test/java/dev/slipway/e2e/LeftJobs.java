package dev.slipway.e2e;

import java.io.IOException;
import java.util.List;

/** The jobs of one format that {@link UpgradeIT} takes over, one for each of its tests. */
final class LeftJobs {
  final LeftJob staged, neverArrived, arrived, queued, suspended, restarting, array;
  final LeftJob running, script, failedUnseen, toSuspend, toCancel, toDelete;
  final LeftJob finished, restoredRunning, restoredFinished;

  LeftJobs(Upgrade upgrade, ReleasedFormat format) throws IOException {
    array = upgrade.submitted(format, "array");
    suspended = upgrade.submitted(format, "suspended");
    restarting = upgrade.submitted(format, "restarting");
    failedUnseen = upgrade.submitted(format, "running");
    running = upgrade.submitted(format, "running");
    toSuspend = upgrade.submitted(format, "running");
    toCancel = upgrade.submitted(format, "running");
    toDelete = upgrade.submitted(format, "running");
    script = upgrade.submitted(format, "script");
    restoredRunning = upgrade.restored(format, "running");
    queued = upgrade.submitted(format, "queued");
    arrived = upgrade.submitted(format, "unconfirmed", "--begin=now+3600");
    neverArrived = upgrade.stored(format, "unconfirmed");
    staged = upgrade.stored(format, "staged");
    finished = upgrade.stored(format, "finished");
    restoredFinished = upgrade.restored(format, "finished");
  }

  void bringIntoTheirStates() {
    List.of(suspended, restarting, running, toSuspend, toCancel, toDelete, script, restoredRunning)
        .forEach(left -> left.hasBegun("job.0"));
    failedUnseen.mayExitWith(3);
    suspended.suspendAsTheReleaseDoes();
  }

  void awaitTheirStates() {
    array.hasBegun("2.0");
    suspended.isHeld();
    restarting.isHeld();
    Job.until(
        "the failure",
        () -> Job.shell("squeue -h -t all -o %T -j " + failedUnseen.id()),
        "FAILED"::equals);
  }
}
