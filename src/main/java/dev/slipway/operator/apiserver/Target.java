package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.RunId;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.run.ElementStates;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.pack.LedgerReader;
import dev.slipway.site.sessions.Allocation;
import dev.slipway.site.sessions.LoginAccess;
import dev.slipway.site.sessions.RemoteFiles;
import dev.slipway.site.sessions.RemoteLedger;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The job of a request, as it was when it was last read. */
record Target(Targets targets, SlurmJob job) {

  String name() {
    return job.getMetadata().getName();
  }

  SlurmJobStatus status() {
    return job.status();
  }

  /** Whether nothing more will run: the job has ended, or stands for a deleted run that has. */
  boolean isOver() {
    return status().finished() || alreadyRan();
  }

  /** Whether its directory may hold attempts and logs. */
  boolean hasReachedSlurm() {
    return status().directory() != null && (status().jobId() != null || alreadyRan());
  }

  private boolean alreadyRan() {
    return Reason.AlreadyRan.name().equals(status().reason());
  }

  boolean isScript() {
    return job.getSpec().runsScript();
  }

  boolean isPacked() {
    return job.getSpec().packing() != null;
  }

  /** Reads a packed array's ledger, which has every element however long the lists are. */
  ElementStates packedElements(LedgerReader.Listener listener) throws IOException {
    try (Closeable unused = access().admitReader()) {
      RemoteFiles files = access().files();
      return new RemoteLedger(files, directory()).update(files, listener).states();
    }
  }

  SlurmClusterSpec cluster() {
    return targets.entry(job).cluster().getSpec();
  }

  /** Looked up at each use, since a rotated Secret replaces the login. */
  LoginAccess access() {
    return Targets.login(targets.entry(job)).access();
  }

  /** What keeps a change to the job from being carried out, if anything does. */
  @Nullable BlockingCondition blocker() {
    return RunId.staged(job) ? targets.blocker(job) : null;
  }

  String initDir() throws IOException {
    return Targets.facts(targets.entry(job)).initDir();
  }

  JobDirectory directory() {
    String path = status().directory();
    if (path == null) {
      throw new ApiError(ApiError.Reason.Conflict, name() + " has not reached the cluster");
    }
    return JobDirectory.at(path);
  }

  FileArea files() {
    return new FileArea(RemoteFiles.Fence.workdir(directory()), access());
  }

  /** Slurm says whether it runs, since the status may lag. */
  Allocation allocation(@Nullable Integer index) {
    String jobId = status().jobId();
    if (jobId == null || isOver()) {
      throw notRunning();
    }
    if (isPacked() && index != null) {
      throw new ApiError(
          ApiError.Reason.Conflict,
          name() + " is packed, and its elements are no steps of Slurm's: leave out --index");
    }
    return new Allocation(access(), directory(), jobId, index, isScript());
  }

  ApiError notRunning() {
    return new ApiError(
        ApiError.Reason.Conflict,
        name() + " is not running: it is " + requireNonNullElse(status().phase(), Phase.Pending));
  }

  Target refreshed() {
    Target now = targets.find(job.getMetadata().getNamespace(), name());
    if (!now.job.getMetadata().getUid().equals(job.getMetadata().getUid())) {
      throw new ApiError(ApiError.Reason.NotFound, name() + " was deleted");
    }
    return now;
  }

  void annotate(String name, String value) {
    targets.annotate(job, name, value);
  }
}
