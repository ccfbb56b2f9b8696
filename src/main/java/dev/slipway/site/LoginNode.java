package dev.slipway.site;

import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.SourceOrigin;
import dev.slipway.run.JobDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that the operator asks of a login node, as one account. Each call has a bound on its time and
 * on the size of its reply. An {@link IOException} leaves it open how much was carried out; so
 * every call is safe to repeat. Safe for use from many threads.
 */
public interface LoginNode {
  /** Finds that the login works, without starting anything on the node. */
  void connect() throws IOException;

  /** Finds that the node answers. */
  void ping() throws IOException;

  /** Makes the state directory, and tells about the node. Throws {@link UnfitAccount}. */
  Probe probe(String stateDir) throws IOException;

  /** Copies the init to where the probe said that it belongs. Throws {@link UnfitAccount}. */
  void installInit(SiteFacts facts) throws IOException;

  /** Creates the runs that are not there in any format, and whose ids are not spent. */
  List<JobReply> stage(SiteFacts facts, List<NewRun> runs) throws IOException;

  /** Carries out the calls in order, and answers each. */
  List<JobReply> call(List<JobCall> calls) throws IOException;

  /** The keys of the runs that have news since a {@link JobCall.Look} at them. */
  List<String> news(String stateDir) throws IOException;

  FetchedFile fetch(RemoteOperation.Fetch script) throws IOException;

  /** Gives a run its own copy of its source. The reply's error says why there is none. */
  JobReply.Made unpack(JobDirectory run, SourceOrigin origin) throws IOException;

  /**
   * Busy, or else a reply whose error says why the run cannot have the directory. It asks Slurm.
   */
  JobReply takeOver(JobDirectory run, RemoteOperation.TakeOver earlier) throws IOException;

  /**
   * Removes the sources of runs that were discarded so many days ago, and snapshots unused so long.
   */
  void sweepSources(SiteFacts facts, int days, Set<String> namedSnapshots) throws IOException;

  /** All that the controller has of the account. */
  QueueSearch queue() throws IOException;

  /** What accounting has of these jobs. */
  QueueSearch accounting(List<String> jobIds) throws IOException;

  /** What accounting has of the account, from so long ago. */
  QueueSearch accounting(Duration since) throws IOException;

  /** The runs that were staged with this owner in their record, and not discarded. */
  List<OwnedRun> runsOf(String owner, String stateDir) throws IOException;

  /** Removes Slipway's files of runs that were discarded so many days ago, and unused inits. */
  void sweep(SiteFacts facts, int days) throws IOException;

  /** Ends what has been kept open for too long, or to no purpose. It never waits. */
  void tend();

  /** Has later calls read the account's profile afresh. */
  void renew();

  /** Drops the connection. A later call makes another. */
  void reset();

  /** A run to be staged. */
  record NewRun(JobDirectory directory, RemoteOperation.Stage files) {}

  /** What a probe found. */
  record Probe(SiteFacts facts, boolean initIntact) {}

  /** A script from the cluster, or why there is none. */
  record FetchedFile(@Nullable String base64, String problem) {}
}
