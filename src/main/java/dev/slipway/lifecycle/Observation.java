package dev.slipway.lifecycle;

import dev.slipway.api.SlurmJobStatus;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.WantedOptions;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a job, besides its own object.
 *
 * @param placement null while there is no login that has answered
 * @param blocker what keeps the login, or the wanted operation, from working
 * @param disabled why the login takes nothing new, if its access entry says so
 * @param record null until the job's directory has been read
 * @param listing null until Slurm has been searched since our last change; older than the record
 * @param done the latest operation that this process has carried out
 * @param met the dependencies that have ended as they had to
 * @param awaited whether a job that depends on this one has yet to record how it ended
 * @param wanted nothing for a job whose spec has never changed
 * @param fault why the job can never be submitted, if that is known
 */
@RecordBuilder
public record Observation(
    @Nullable Placement placement,
    @Nullable BlockingCondition blocker,
    @Nullable String disabled,
    @Nullable JobRecord record,
    @Nullable Listing listing,
    RemoteOperation.@Nullable Done done,
    Dependencies dependencies,
    List<SlurmJobStatus.MetDependency> met,
    boolean awaited,
    WantedOptions wanted,
    @Nullable String fault) {

  public static final Observation NOTHING =
      ObservationBuilder.builder()
          .dependencies(Dependencies.NONE)
          .met(List.of())
          .wanted(WantedOptions.NONE)
          .build();

  /** Where the job runs, or would. */
  public record Placement(String cluster, String user, JobDirectory directory) {}

  public Observation blockedBy(@Nullable BlockingCondition newer) {
    return ObservationBuilder.builder(this).blocker(newer).build();
  }

  public Observation invalid(String why) {
    return ObservationBuilder.builder(this).fault(why).build();
  }

  boolean did(Class<? extends RemoteOperation> kind) {
    return done != null && kind.isInstance(done.operation());
  }
}
