package dev.slipway.operator.slurmjob;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.Dependencies;
import dev.slipway.lifecycle.Observation;
import dev.slipway.lifecycle.ObservationBuilder;
import dev.slipway.lifecycle.RunId;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.WantedOptions;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.site.RemoteState;
import dev.slipway.site.SiteClient;
import dev.slipway.translate.InvalidJob;
import dev.slipway.translate.OptionChanges;
import dev.slipway.translate.Validation;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job as its login sees it.
 *
 * @param tracked null unless there is a login that has answered
 */
record JobView(Observation seen, @Nullable Tracked tracked) {

  /** A run that a login tracks. */
  record Tracked(SyncContext.Connected login, JobDirectory directory, RemoteState remote) {}

  static JobView of(SlurmJob job, SyncContext context, TrackedObjects objects) {
    if (job.getSpec().managedElsewhere()
        || (job.status().finished() && !job.isMarkedForDeletion())) {
      objects.withdraw(job);
      boolean awaited =
          job.getSpec().ttlSecondsAfterFinished() != null
              && context.dependents(job).stream()
                  .anyMatch(other -> Dependencies.awaits(other, job.getMetadata().getName()));
      return new JobView(
          ObservationBuilder.builder(Observation.NOTHING).awaited(awaited).build(), null);
    }
    SyncContext.Destination destination = context.destinationOf(job);
    Dependencies dependencies =
        Dependencies.of(
            job, name -> context.sibling(job, name), other -> slurmId(other, destination, context));
    ObservationBuilder seen =
        ObservationBuilder.builder(Observation.NOTHING)
            .dependencies(dependencies)
            .met(Dependencies.met(job, name -> context.sibling(job, name)))
            .fault(RunId.staged(job) ? null : fault(job));
    if (!(destination instanceof SyncContext.Connected login)) {
      objects.withdraw(job);
      return new JobView(
          seen.blocker(((SyncContext.Unconnected) destination).blocker()).build(), null);
    }
    seen.disabled(login.access().isDisabled() ? login.access().whyDisabled() : null);
    JobDirectory directory = directory(job, login);
    if (login.client().isDiscarding(directory)) {
      // Until then, its records do not say that an earlier object of this run was deleted.
      return new JobView(seen.blocker(login.client().blocker()).build(), null);
    }
    RemoteState remote = objects.track(job, login.client(), directory);
    seen.placement(
            new Observation.Placement(
                login.access().clusterName(), login.access().user(login.facts()), directory))
        .blocker(blocker(login.client(), remote))
        .record(remote.record())
        .listing(remote.listing())
        .done(remote.done())
        .wanted(wanted(job, login, directory));
    return new JobView(seen.build(), new Tracked(login, directory, remote));
  }

  static JobDirectory directory(SlurmJob job, SyncContext.Connected login) {
    String path = job.status().directory();
    return path != null
        ? JobDirectory.at(path)
        : new JobDirectory(login.facts().stateDir(), RunId.key(job));
  }

  void want(@Nullable RemoteOperation operation) {
    if (tracked != null) {
      tracked.login.client().want(tracked.directory.key(), tracked.remote, operation);
    }
  }

  @Nullable RemoteOperation wanted() {
    return tracked == null ? null : tracked.login.client().wanted(tracked.directory.key());
  }

  private static @Nullable BlockingCondition blocker(SiteClient client, RemoteState remote) {
    BlockingCondition ofLogin = client.blocker();
    if (ofLogin != null) {
      return ofLogin;
    }
    return remote.record() != null
            && remote.record().flaw() instanceof JobRecord.Flaw.NewerFormat newer
        ? BlockingCondition.outage(
            Reason.NewerFormat,
            "The job's directory has format "
                + newer.format()
                + ", which this release cannot read; upgrade Slipway.")
        : remote.blocker();
  }

  /** A value or a rule that cannot be read changes nothing. */
  private static WantedOptions wanted(
      SlurmJob job, SyncContext.Connected login, JobDirectory directory) {
    if (requireNonNullElse(job.getMetadata().getGeneration(), 1L) == 1) {
      return WantedOptions.NONE;
    }
    try {
      return OptionChanges.of(job.getSpec(), login.access().site(login.facts(), directory).rules());
    } catch (InvalidJob | IllegalArgumentException e) {
      return new WantedOptions(Map.of(), Set.of(), e.getMessage());
    }
  }

  private static @Nullable String fault(SlurmJob job) {
    try {
      Validation.check(job.getSpec());
      return null;
    } catch (InvalidJob e) {
      return e.getMessage();
    }
  }

  /**
   * The id by which Slurm can wait for another job, which must be on the same login. Until that job
   * is staged, its records may be an earlier object's.
   */
  private static @Nullable String slurmId(
      SlurmJob other, SyncContext.Destination ours, SyncContext context) {
    if (other.isMarkedForDeletion()
        || !RunId.staged(other)
        || !(ours instanceof SyncContext.Connected login)
        || !(context.destinationOf(other) instanceof SyncContext.Connected theirs)
        || !theirs.client().equals(login.client())) {
      return null;
    }
    JobRecord record = login.client().record(RunId.key(other));
    return record == null ? null : Dependencies.certainId(record);
  }
}
