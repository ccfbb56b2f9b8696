package dev.slipway.site;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a login knows of one run. The record is always the newer of record and listing, so a job
 * that Slurm no longer lists has written all that it will.
 *
 * @param version rises with each operation that ends, so that a decision from before it can be told
 * @param record null until the directory has been read, and after an operation of unknown fate
 * @param listing null until a search that began after the latest change of ours
 * @param files what each {@link RemoteOperation.Fetch} read, until the run is staged
 * @param sourceProblem why {@link RemoteOperation.Unpack} came to nothing
 * @param blocker why the wanted operation is not being carried out
 */
public record RemoteState(
    long version,
    @Nullable JobRecord record,
    @Nullable Listing listing,
    RemoteOperation.@Nullable Done done,
    Map<RemoteOperation.Fetch, LoginNode.FetchedFile> files,
    @Nullable String sourceProblem,
    @Nullable BlockingCondition blocker) {
  public static final RemoteState NONE = new RemoteState(0, null, null, null, Map.of(), null, null);

  RemoteState with(@Nullable Listing newer) {
    return new RemoteState(version, record, newer, done, files, sourceProblem, blocker);
  }

  RemoteState blockedBy(@Nullable BlockingCondition newer) {
    return new RemoteState(version, record, listing, done, files, sourceProblem, newer);
  }

  RemoteState fetched(RemoteOperation.Fetch fetch, LoginNode.FetchedFile found) {
    Map<RemoteOperation.Fetch, LoginNode.FetchedFile> more = new HashMap<>(files);
    more.put(fetch, found);
    return new RemoteState(version + 1, record, listing, done, more, sourceProblem, blocker);
  }

  /** Nothing that was read before can be relied on. */
  RemoteState unread() {
    return new RemoteState(version + 1, null, null, done, files, sourceProblem, blocker);
  }
}
