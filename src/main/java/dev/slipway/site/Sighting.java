package dev.slipway.site;

import dev.slipway.launch.JobRecord;
import dev.slipway.launch.Obstacle;
import dev.slipway.launch.Order;
import dev.slipway.slurm.Listing;
import org.jspecify.annotations.Nullable;

/**
 * What a login knows of one run. The record is always the newer of record and listing, so a job
 * that Slurm no longer lists has had its last word.
 *
 * @param version rises with each order that ends, so that a decision from before it can be told
 * @param record null until the directory has been read, and after an order whose fate is unknown
 * @param listing null until a search that began after the latest change of ours
 * @param script the bytes that {@link Order.Fetch} read
 * @param obstacle why the wanted order is not being carried out
 */
public record Sighting(
    long version,
    @Nullable JobRecord record,
    @Nullable Listing listing,
    Order.@Nullable Done done,
    @Nullable FetchedScript script,
    @Nullable Obstacle obstacle) {

  public static final Sighting NONE = new Sighting(0, null, null, null, null, null);

  /** A script from the cluster, or why there is none. */
  public record FetchedScript(@Nullable String base64, String problem) {}

  Sighting with(@Nullable Listing newer) {
    return new Sighting(version, record, newer, done, script, obstacle);
  }

  Sighting blockedBy(@Nullable Obstacle newer) {
    return new Sighting(version, record, listing, done, script, newer);
  }
}
