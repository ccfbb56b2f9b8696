package dev.slipway.operator.slurmjob;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.JobSource;
import dev.slipway.api.Predecessor;
import dev.slipway.api.Script;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.SlurmJobStatus.MetDependency;
import dev.slipway.lifecycle.Dependencies;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.lifecycle.Observation;
import dev.slipway.lifecycle.RunId;
import dev.slipway.lifecycle.SpecDigest;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.site.LoginNode;
import dev.slipway.site.OtherGate;
import dev.slipway.site.OwnedRun;
import dev.slipway.site.RemoteState;
import dev.slipway.site.SiteClient;
import dev.slipway.translate.Continuation;
import dev.slipway.translate.InvalidJob;
import dev.slipway.translate.KeptAllocation;
import dev.slipway.translate.Limits;
import dev.slipway.translate.MissingInput;
import dev.slipway.translate.SourceFolder;
import dev.slipway.translate.StoredValueFile;
import dev.slipway.translate.Submission;
import dev.slipway.translate.Translation;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What comes of the wish to stage a job. */
sealed interface Staging {
  Duration INPUT_RECHECK = Duration.ofSeconds(3);
  Duration ROOM_RECHECK = Duration.ofSeconds(1);

  /** This stages the job, or first unpacks its source or fetches its script or values. */
  record Ready(RemoteOperation operation) implements Staging {}

  /** It can never be staged. */
  record Invalid(String why) implements Staging {}

  /** It cannot be staged yet. With no time to look again, its login or cluster will wake it. */
  record Blocked(@Nullable BlockingCondition blocker, @Nullable Duration again)
      implements Staging {}

  /** A job's files are read only when the login can take them, or all would pile up in memory. */
  static Staging of(SlurmJob job, JobView view, SyncContext context) {
    JobView.Tracked run = requireNonNull(view.tracked());
    SiteClient client = run.login().client();
    BlockingCondition blocker = client.stagingBlocker();
    if (blocker != null) {
      return new Blocked(blocker, null);
    }
    SlurmJobSpec spec = job.getSpec();
    if ((spec.packing() != null || spec.allocation() != null)
        && run.login().facts().gatePredates("ledger")) {
      return new Blocked(
          BlockingCondition.waiting(
              Reason.GateUnfit,
              "The site's gate knows neither packing nor allocation; " + OtherGate.UPDATE + "."),
          null);
    }
    if (view.wanted() instanceof RemoteOperation.Stage underWay) {
      return new Ready(underWay);
    }
    if (!client.hasRoomToStage(job.getMetadata().getNamespace())) {
      return new Blocked(null, ROOM_RECHECK);
    }
    try {
      String obstacle = obstacle(job, view, context);
      if (obstacle != null) {
        return new Blocked(
            BlockingCondition.waiting(Reason.WaitingForDependency, obstacle), INPUT_RECHECK);
      }
      return new Ready(operation(job, run, context));
    } catch (InvalidJob e) {
      return new Invalid(String.valueOf(e.getMessage()));
    } catch (MissingInput e) {
      return new Blocked(
          BlockingCondition.waiting(Reason.WaitingForInput, String.valueOf(e.getMessage())),
          INPUT_RECHECK);
    } catch (IllegalArgumentException e) {
      return new Blocked(ClusterAccess.misconfigured(e), null);
    }
  }

  /** What keeps the job from going on in an earlier job's directory, unless it has that already. */
  private static @Nullable String obstacle(SlurmJob job, JobView view, SyncContext context) {
    Predecessor earlier = job.getSpec().continueFrom();
    if (earlier == null || hasTakenOver(requireNonNull(view.tracked()).remote())) {
      return null;
    }
    Observation.Placement placement = requireNonNull(view.seen().placement());
    return Continuation.obstacle(
        earlier.name(),
        context.sibling(job, earlier.name()),
        placement.cluster(),
        placement.user());
  }

  private static boolean hasTakenOver(RemoteState known) {
    return known.done() != null && known.done().operation() instanceof RemoteOperation.TakeOver;
  }

  /**
   * What gives the run the directory that it continues in, or null if it has that or needs none.
   */
  private static @Nullable RemoteOperation takeOver(
      SlurmJob job, RemoteState known, SyncContext context) {
    Predecessor earlier = job.getSpec().continueFrom();
    if (earlier == null || hasTakenOver(known)) {
      return null;
    }
    if (known.sourceProblem() != null) {
      throw new InvalidJob("spec.continueFrom: " + known.sourceProblem().replaceAll("\\s+", " "));
    }
    SlurmJob other = context.sibling(job, earlier.name());
    if (other == null) {
      throw new MissingInput("SlurmJob \"" + earlier.name() + "\"");
    }
    return new RemoteOperation.TakeOver(
        RunId.key(other),
        context.continuing(job).stream()
            .filter(rival -> !Continuation.isOver(rival))
            .map(RunId::key)
            .sorted()
            .toList());
  }

  /** What gives the run its source, or null if it has it or needs none. */
  private static @Nullable RemoteOperation unpack(
      SlurmJob job, RemoteState known, SyncContext context) {
    JobSource source = job.getSpec().source();
    JobRecord record = known.record();
    if (source == null || (record != null && record.source() != null)) {
      return null;
    }
    if (known.sourceProblem() != null) {
      throw new InvalidJob(
          (source.git() != null ? "spec.source.git: " : "spec.source.snapshot: ")
              + known.sourceProblem().replaceAll("\\s+", " "));
    }
    return SourceFolder.operation(source, context.sources(job));
  }

  private static RemoteOperation operation(SlurmJob job, JobView.Tracked run, SyncContext context) {
    Script script = job.getSpec().script();
    RemoteOperation unpack = unpack(job, run.remote(), context);
    byte[] fetched = null;
    if (script != null && script.path() != null) {
      if (unpack != null) {
        return unpack;
      }
      RemoteOperation.Fetch fetch =
          new RemoteOperation.Fetch(
              requireNonNullElse(SourceFolder.workingDir(job.getSpec(), run.directory()), "~"),
              script.path(),
              Limits.SCRIPT_BYTES + 1);
      LoginNode.FetchedFile found = run.remote().files().get(fetch);
      if (found == null) {
        return fetch;
      }
      if (found.base64() == null) {
        throw new InvalidJob("spec.script.path: " + found.problem());
      }
      fetched = Base64.getMimeDecoder().decode(found.base64());
    }
    Map<String, byte[]> stored = new HashMap<>();
    for (String reference : StoredValueFile.references(job.getSpec())) {
      RemoteOperation.Fetch fetch =
          new RemoteOperation.Fetch(
              "~", StoredValueFile.path(run.directory(), reference), StoredValueFile.MOST_BYTES);
      LoginNode.FetchedFile found = run.remote().files().get(fetch);
      if (found == null) {
        return fetch;
      }
      stored.put(reference, Base64.getMimeDecoder().decode(requireNonNullElse(found.base64(), "")));
    }
    SyncContext.Connected login = run.login();
    Submission submission =
        Translation.of(
            job,
            login.access().site(login.facts(), run.directory()),
            StoredValueFile.addTo(context.sources(job), stored),
            fetched,
            name -> directoryOf(name, job, login, context),
            allocationOf(job, login, context));
    // After the translation, so that a job that is invalid or lacks an input gets no copy.
    if (unpack != null) {
      return unpack;
    }
    RemoteOperation takeOver = takeOver(job, run.remote(), context);
    if (takeOver != null) {
      return takeOver;
    }
    context.recordEvents(
        job,
        Stream.concat(
                submission.adjustments().stream()
                    .map(
                        change ->
                            new JobEvent(
                                change.equals(submission.lostSetup()), "SiteAdjusted", change)),
                submission.warnings().stream()
                    .map(
                        warning ->
                            new JobEvent(
                                true,
                                job.getSpec().pod() == null ? "ScriptWarning" : "RuntimeWarning",
                                warning)))
            .toList());
    Map<String, byte[]> records = new TreeMap<>(submission.records());
    records.put(
        OwnedRun.RECORD,
        OwnedRun.record(
            login.client().settings().owner(), job.getMetadata().getName(), SpecDigest.of(job)));
    return new RemoteOperation.Stage(records, submission.secrets());
  }

  private static @Nullable KeptAllocation allocationOf(
      SlurmJob job, SyncContext.Connected login, SyncContext context) {
    String name = job.getSpec().allocation();
    if (name == null) {
      return null;
    }
    SlurmJob keeper = context.sibling(job, name);
    String jobId = keeper == null ? null : keeper.status().jobId();
    if (keeper == null || jobId == null) {
      throw new MissingInput("SlurmJob \"" + name + "\"");
    }
    if (!login.access().clusterName().equals(keeper.status().cluster())
        || !login.access().user(login.facts()).equals(keeper.status().user())) {
      throw new InvalidJob(
          "spec.allocation: \"%s\" is %s's on the cluster \"%s\", and this job would not be"
              .formatted(name, keeper.status().user(), keeper.status().cluster()));
    }
    return new KeptAllocation(
        name, keeper.getSpec().request(), JobView.directory(keeper, login), jobId);
  }

  private static JobDirectory directoryOf(
      String dependency, SlurmJob job, SyncContext.Connected login, SyncContext context) {
    MetDependency met = Dependencies.recorded(job, dependency);
    if (met != null) {
      // One that was never staged has no directory, which the job finds and says.
      return met.directory() != null
          ? JobDirectory.at(met.directory())
          : new JobDirectory(
              login.facts().stateDir(),
              JobDirectory.key(job.getMetadata().getNamespace(), dependency, "none"));
    }
    SlurmJob other = context.sibling(job, dependency);
    if (other == null) {
      throw new MissingInput("SlurmJob \"" + dependency + "\"");
    }
    return JobView.directory(other, login);
  }
}
