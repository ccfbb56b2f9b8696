package dev.slipway.lifecycle;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.WantedOptions;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a job, besides its own object.
 *
 * @param placement null while there is no login that has answered
 * @param blocker what keeps the login, or the wanted operation, from working
 * @param record null until the job's directory has been read
 * @param listing null until Slurm has been searched since our last change; older than the record
 * @param done the latest operation that this process has carried out
 * @param wanted nothing for a job whose spec has never changed
 * @param fault why the job can never be submitted, if that is known
 */
public record Observation(
    @Nullable Placement placement,
    @Nullable BlockingCondition blocker,
    @Nullable JobRecord record,
    @Nullable Listing listing,
    RemoteOperation.@Nullable Done done,
    Dependencies dependencies,
    WantedOptions wanted,
    @Nullable String fault) {

  /** Where the job runs, or would. */
  public record Placement(String cluster, String user, JobDirectory directory) {}

  public Observation blockedBy(@Nullable BlockingCondition newer) {
    return new Observation(placement, newer, record, listing, done, dependencies, wanted, fault);
  }

  public Observation invalid(String why) {
    return new Observation(placement, blocker, record, listing, done, dependencies, wanted, why);
  }

  boolean did(Class<? extends RemoteOperation> kind) {
    return done != null && kind.isInstance(done.operation());
  }
}
