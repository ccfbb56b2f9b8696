package dev.slipway.lifecycle;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmJob;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.WantedOptions;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobOptions;
import dev.slipway.run.JobRecord;
import dev.slipway.site.gate.JobRecordBuilder;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A job, its directory and Slurm's rows for it, set up in a few words and decided upon. */
final class Scene {
  static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  final SlurmJob job;
  Instant now = START;
  boolean connected = true;
  BlockingCondition blocker;
  String disabled;
  Dependencies dependencies = Dependencies.NONE;
  String fault;
  RemoteOperation.Done done;
  Listing listing;

  boolean read;
  boolean present;
  boolean deleted;
  boolean secrets;
  boolean suspended;
  JobRecord.Claim claim;
  String start;
  JobRecord.Attempt attempt;
  final List<JobRecord.Attempt> earlier = new ArrayList<>();
  Fields unhandled;
  String indices;
  final Map<Integer, Integer> results = new HashMap<>();
  Fields verdict;
  JobOptions options = JobOptions.NONE;
  WantedOptions wanted = WantedOptions.NONE;
  JobRecord.Flaw flaw;

  Scene(String fields) {
    job = Manifests.job("{command: [train], " + fields + "}");
  }

  static QueueEntry row(String id, String state, String reason, int restarts) {
    return new QueueEntry(id, null, state, reason, 0, restarts, null, null, "", "", "", "");
  }

  Scene with(Consumer<Scene> change) {
    change.accept(this);
    return this;
  }

  Scene adopted() {
    job.getMetadata().setAnnotations(new HashMap<>(Map.of(SlurmJob.RUN_ID, RunId.fresh(job))));
    job.addFinalizer(SlurmJob.FINALIZER);
    return this;
  }

  Scene staged() {
    read = true;
    present = true;
    return adopted().stored();
  }

  Scene answered(Integer exitCode, String output) {
    staged().claim = new JobRecord.Claim(1, START, SbatchAnswer.of(exitCode, output), false, false);
    return this;
  }

  Scene accepted() {
    return answered(0, "7").stored();
  }

  /** Its batch script has given the start claim back. */
  Scene returned() {
    claim = new JobRecord.Claim(1, START, claim.answer(), false, true);
    start = null;
    attempt = null;
    return this;
  }

  Scene running() {
    accepted().start = "7";
    return ended("").stored();
  }

  /** Sets what the first attempt's record says of its end, with spaces between the fields. */
  Scene ended(String fields) {
    attempt =
        new JobRecord.Attempt(
            0,
            Fields.parse("nodeList=n1"),
            Fields.parse(fields.replace(' ', '\n')),
            "n1:1",
            null,
            null);
    return this;
  }

  /** The next attempt begins, with these fields in its record. */
  Scene restarted(String fields) {
    earlier.add(attempt);
    attempt =
        new JobRecord.Attempt(
            attempt.number() + 1,
            Fields.parse(fields.replace(' ', '\n')),
            Fields.parse(""),
            "n1:2",
            null,
            null);
    return this;
  }

  Scene listed(int secondsLater, boolean accounted, QueueEntry... rows) {
    listing = new Listing(List.of(rows), START.plusSeconds(secondsLater), accounted);
    return this;
  }

  Scene listed(String state) {
    return listed(1, false, row("7", state, "None", 0));
  }

  Scene did(RemoteOperation operation) {
    done = new RemoteOperation.Done(operation, now);
    return this;
  }

  Scene tidied() {
    return did(new RemoteOperation.Finish("", false));
  }

  Scene deleting() {
    job.getMetadata().setDeletionTimestamp(now.toString());
    return this;
  }

  /** As after a restore from a backup: another UID, and no status. */
  Scene restored() {
    job.getMetadata().setUid("another");
    job.setStatus(null);
    return this;
  }

  Scene stored() {
    job.setStatus(decide().status());
    return this;
  }

  JobRecord record() {
    return JobRecordBuilder.builder()
        .present(present)
        .deleted(deleted)
        .secrets(secrets)
        .suspended(suspended)
        .claim(claim)
        .start(start)
        .attempt(attempt)
        .indices(indices)
        .results(Map.copyOf(results))
        .verdict(verdict)
        .options(options)
        .flaw(flaw)
        .earlier(List.copyOf(earlier))
        .unhandled(unhandled)
        .build();
  }

  Decision decide() {
    return decide(read ? record() : null);
  }

  Decision decide(JobRecord record) {
    Observation.Placement placement =
        new Observation.Placement("east", "me", new JobDirectory("/state", "lab.train.0"));
    return Lifecycle.decide(
        job,
        ObservationBuilder.builder(Observation.NOTHING)
            .placement(connected ? placement : null)
            .blocker(blocker)
            .disabled(disabled)
            .record(record)
            .listing(listing)
            .done(done)
            .dependencies(dependencies)
            .wanted(wanted)
            .fault(fault)
            .build(),
        now);
  }
}
