package dev.slipway.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Script;
import dev.slipway.api.SlurmJob;
import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.lifecycle.Dependencies;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.lifecycle.Observation;
import dev.slipway.lifecycle.RunId;
import dev.slipway.site.RemoteSnapshot;
import dev.slipway.site.SiteClient;
import dev.slipway.site.SiteFacts;
import dev.slipway.translate.InvalidJob;
import dev.slipway.translate.Limits;
import dev.slipway.translate.Submission;
import dev.slipway.translate.Translation;
import dev.slipway.translate.Validation;
import java.util.Base64;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job as its login sees it.
 *
 * @param tracked null until there is a login that has answered and the job has a run id
 */
record JobView(SlurmJob job, Observation seen, @Nullable Tracked tracked) {

  /** A run that a login tracks. */
  record Tracked(
      ClusterAccess account,
      SiteClient login,
      SiteFacts facts,
      JobDirectory directory,
      RemoteSnapshot snapshot) {}

  static JobView of(SlurmJob job, SyncContext context) {
    boolean atRest =
        job.getSpec().managedElsewhere() || (job.status().finished() && !job.isMarkedForDeletion());
    if (atRest) {
      return new JobView(
          job, new Observation(null, null, null, null, null, Dependencies.NONE, null), null);
    }
    ClusterAccess account = null;
    BlockingCondition blocker;
    try {
      account = context.accountOf(job);
      blocker = account.blocker();
    } catch (AccessRules.NoAccess e) {
      blocker = BlockingCondition.waiting("NoAccess", String.valueOf(e.getMessage()));
    }
    SiteClient login = account == null ? null : account.login();
    SiteFacts facts = login == null ? null : login.facts();
    Dependencies dependencies =
        Dependencies.of(
            job, name -> context.sibling(job, name), other -> slurmId(other, login, context));
    String fault = job.status().directory() == null ? fault(job) : null;
    if (account == null || login == null || facts == null) {
      return new JobView(
          job, new Observation(null, blocker, null, null, null, dependencies, fault), null);
    }
    String key = RunId.key(job);
    String path = job.status().directory();
    JobDirectory directory =
        path != null
            ? JobDirectory.at(path)
            : new JobDirectory(facts.stateDir(), requireNonNullElse(key, ""));
    RemoteSnapshot snapshot =
        key == null
            ? RemoteSnapshot.NONE
            : login.track(directory, job.status().jobId() != null && !job.status().finished());
    Observation seen =
        new Observation(
            new Observation.Placement(account.clusterName(), account.user(), directory),
            blocker != null ? blocker : snapshot.blocker(),
            snapshot.record(),
            snapshot.listing(),
            snapshot.done(),
            dependencies,
            fault);
    return new JobView(
        job, seen, key == null ? null : new Tracked(account, login, facts, directory, snapshot));
  }

  void want(@Nullable RemoteOperation operation) {
    if (tracked != null) {
      tracked.login.want(tracked.directory.key(), tracked.snapshot, operation);
    }
  }

  @Nullable RemoteOperation wanted() {
    return tracked == null ? null : tracked.login.wanted(tracked.directory.key());
  }

  void forget() {
    if (tracked != null) {
      tracked.login.forget(tracked.directory.key());
    }
  }

  /**
   * The order that stages the job, or first fetches its script. Throws as {@link Translation} does.
   */
  RemoteOperation stagingOrder(SyncContext context) {
    Tracked run = requireNonNull(tracked);
    if (wanted() instanceof RemoteOperation.Stage underWay) {
      return underWay;
    }
    Script script = job.getSpec().script();
    byte[] fetched = null;
    if (script != null && script.path() != null) {
      RemoteSnapshot.FetchedScript found = run.snapshot.script();
      if (found == null) {
        return new RemoteOperation.Fetch(
            requireNonNullElse(job.getSpec().workingDir(), "~"),
            script.path(),
            Limits.SCRIPT_BYTES + 1);
      }
      if (found.base64() == null) {
        throw new InvalidJob("spec.script.path: " + found.problem());
      }
      fetched = Base64.getMimeDecoder().decode(found.base64());
    }
    Submission submission =
        Translation.of(
            job, run.account.site(run.facts, run.directory), context.sources(job), fetched);
    context.recordEvents(
        job,
        Stream.concat(
                submission.adjustments().stream()
                    .map(change -> new JobEvent(false, "SiteAdjusted", change)),
                submission.warnings().stream()
                    .map(warning -> new JobEvent(true, "ScriptWarning", warning)))
            .toList());
    return new RemoteOperation.Stage(submission.records(), submission.secrets());
  }

  private static @Nullable String fault(SlurmJob job) {
    try {
      Validation.check(job.getSpec());
      return null;
    } catch (InvalidJob e) {
      return e.getMessage();
    }
  }

  /** The id by which Slurm can wait for another job, which must be on the same login. */
  private static @Nullable String slurmId(
      SlurmJob other, @Nullable SiteClient login, SyncContext context) {
    String key = RunId.key(other);
    try {
      JobRecord record =
          login == null || key == null || !login.equals(context.accountOf(other).login())
              ? null
              : login.record(key);
      return record == null || other.isMarkedForDeletion() ? null : Dependencies.certainId(record);
    } catch (AccessRules.NoAccess e) {
      return null;
    }
  }
}
