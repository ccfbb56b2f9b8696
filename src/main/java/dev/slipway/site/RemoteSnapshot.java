package dev.slipway.site;

import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.slurm.Listing;
import org.jspecify.annotations.Nullable;

/**
 * What a login knows of one run. The record is always the newer of record and listing, so a job
 * that Slurm no longer lists has had its last word.
 *
 * @param version rises with each order that ends, so that a decision from before it can be told
 * @param record null until the directory has been read, and after an order whose fate is unknown
 * @param listing null until a search that began after the latest change of ours
 * @param script the bytes that {@link RemoteOperation.Fetch} read
 * @param obstacle why the wanted order is not being carried out
 */
public record RemoteSnapshot(
    long version,
    @Nullable JobRecord record,
    @Nullable Listing listing,
    RemoteOperation.@Nullable Done done,
    @Nullable FetchedScript script,
    @Nullable BlockingCondition blocker) {

  public static final RemoteSnapshot NONE = new RemoteSnapshot(0, null, null, null, null, null);

  /** A script from the cluster, or why there is none. */
  public record FetchedScript(@Nullable String base64, String problem) {}

  RemoteSnapshot with(@Nullable Listing newer) {
    return new RemoteSnapshot(version, record, newer, done, script, blocker);
  }

  RemoteSnapshot blockedBy(@Nullable BlockingCondition newer) {
    return new RemoteSnapshot(version, record, listing, done, script, newer);
  }
}
