package dev.slipway.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Script;
import dev.slipway.api.SlurmJob;
import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.Obstacle;
import dev.slipway.launch.Order;
import dev.slipway.lifecycle.Dependencies;
import dev.slipway.lifecycle.Notice;
import dev.slipway.lifecycle.Observation;
import dev.slipway.lifecycle.RunId;
import dev.slipway.site.Login;
import dev.slipway.site.Sighting;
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
      Account account, Login login, SiteFacts facts, JobDirectory directory, Sighting sighting) {}

  static JobView of(SlurmJob job, JobPass.World world) {
    boolean atRest =
        job.getSpec().managedElsewhere() || (job.status().finished() && !job.isMarkedForDeletion());
    if (atRest) {
      return new JobView(
          job, new Observation(null, null, null, null, null, Dependencies.NONE, null), null);
    }
    Account account = null;
    Obstacle obstacle;
    try {
      account = world.accountOf(job);
      obstacle = account.obstacle();
    } catch (AccessRules.NoAccess e) {
      obstacle = Obstacle.waiting("NoAccess", String.valueOf(e.getMessage()));
    }
    Login login = account == null ? null : account.login();
    SiteFacts facts = login == null ? null : login.facts();
    Dependencies dependencies =
        Dependencies.of(
            job, name -> world.sibling(job, name), other -> slurmId(other, login, world));
    String fault = job.status().directory() == null ? fault(job) : null;
    if (account == null || login == null || facts == null) {
      return new JobView(
          job, new Observation(null, obstacle, null, null, null, dependencies, fault), null);
    }
    String key = RunId.key(job);
    String path = job.status().directory();
    JobDirectory directory =
        path != null
            ? JobDirectory.at(path)
            : new JobDirectory(facts.stateDir(), requireNonNullElse(key, ""));
    Sighting sighting =
        key == null
            ? Sighting.NONE
            : login.track(directory, job.status().jobId() != null && !job.status().finished());
    Observation seen =
        new Observation(
            new Observation.Placement(account.clusterName(), account.user(), directory),
            obstacle != null ? obstacle : sighting.obstacle(),
            sighting.record(),
            sighting.listing(),
            sighting.done(),
            dependencies,
            fault);
    return new JobView(
        job, seen, key == null ? null : new Tracked(account, login, facts, directory, sighting));
  }

  void want(@Nullable Order order) {
    if (tracked != null) {
      tracked.login.want(tracked.directory.key(), tracked.sighting, order);
    }
  }

  @Nullable Order wanted() {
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
  Order stagingOrder(JobPass.World world) {
    Tracked run = requireNonNull(tracked);
    if (wanted() instanceof Order.Stage underWay) {
      return underWay;
    }
    Script script = job.getSpec().script();
    byte[] fetched = null;
    if (script != null && script.path() != null) {
      Sighting.FetchedScript found = run.sighting.script();
      if (found == null) {
        return new Order.Fetch(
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
            job, run.account.site(run.facts, run.directory), world.sources(job), fetched);
    world.announce(
        job,
        Stream.concat(
                submission.adjustments().stream()
                    .map(change -> new Notice(false, "SiteAdjusted", change)),
                submission.warnings().stream()
                    .map(warning -> new Notice(true, "ScriptWarning", warning)))
            .toList());
    return new Order.Stage(submission.files(), submission.secrets());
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
      SlurmJob other, @Nullable Login login, JobPass.World world) {
    String key = RunId.key(other);
    try {
      JobRecord record =
          login == null || key == null || !login.equals(world.accountOf(other).login())
              ? null
              : login.record(key);
      return record == null || other.isMarkedForDeletion() ? null : Dependencies.certainId(record);
    } catch (AccessRules.NoAccess e) {
      return null;
    }
  }
}
