package dev.slipway.site;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.init.Probe;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.SourceOrigin;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobOptions;
import dev.slipway.run.JobRecord;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A login node in memory, for injecting faults. It passes {@link LoginNodeContract}. */
public class FakeLoginNode implements LoginNode {
  public final FakeSlurm slurm = new FakeSlurm();
  public final Map<String, FakeRun> runs = new TreeMap<>();
  public boolean hasInit;

  /** So many calls of one request are made, and the rest postponed. */
  public int callsPerRequest = Integer.MAX_VALUE;

  private final InstantSource clock;

  public FakeLoginNode(InstantSource clock) {
    this.clock = clock;
  }

  public FakeRun run(JobDirectory directory) {
    return runs.computeIfAbsent(directory.key(), key -> new FakeRun(directory));
  }

  @Override
  public Probe probe(String stateDir) {
    return new Probe(
        new SiteFacts(
            stateDir,
            stateDir + "/init",
            "me",
            "Linux",
            "6",
            "login",
            "24.11",
            "",
            Set.of(),
            Set.of(),
            null),
        hasInit);
  }

  @Override
  public void installInit(SiteFacts facts) throws IOException {
    hasInit = true;
  }

  @Override
  public List<JobReply> stage(SiteFacts facts, List<NewRun> newRuns) {
    List<JobReply> replies = new ArrayList<>();
    for (NewRun staged : newRuns) {
      FakeRun run = run(staged.directory());
      if (hasInit && run.files.isEmpty() && !run.deleted) {
        run.files = staged.files().records();
        run.secrets = !staged.files().secrets().isEmpty();
      }
      replies.add(hasInit ? new JobReply.Made(run.read(), false, null) : new JobReply.Unprepared());
    }
    return replies;
  }

  @Override
  public List<JobReply> call(List<JobCall> calls) {
    List<JobReply> replies = new ArrayList<>();
    for (JobCall call : calls) {
      if (replies.size() >= callsPerRequest) {
        replies.add(new JobReply.Postponed());
      } else {
        FakeRun run = run(call.directory());
        int claims = run.answers.size();
        make(call, run);
        replies.add(new JobReply.Made(run.read(), run.answers.size() > claims, null));
      }
    }
    return replies;
  }

  private void make(JobCall call, FakeRun run) {
    if (call instanceof JobCall.Look) {
      run.news = false;
    } else if (call instanceof JobCall.Submit submit) {
      if (!run.files.isEmpty()
          && run.start == null
          && !run.suspended
          && submit.claim() > run.answers.size()) {
        run.claimedAt = clock.instant();
        run.answers.add(slurm.submit(run, submit.dependency()));
      }
    } else if (call instanceof JobCall.Mark mark) {
      run.suspended |= mark.halt() == RemoteOperation.Halt.SUSPEND;
      run.cancelled |= mark.halt() == RemoteOperation.Halt.CANCEL;
      if (run.cancelled) {
        run.claimStart(JobRecord.NOBODY);
      }
    } else if (call instanceof JobCall.Control control) {
      control
          .targets()
          .forEach(
              (action, targets) ->
                  rows(targets, action == JobCall.SlurmAction.REVIVE)
                      .forEach(row -> act(action, row)));
    } else if (call instanceof JobCall.Resume resume) {
      run.suspended = false;
      rows(resume.targets(), false).forEach(row -> row.held = false);
    } else if (call instanceof JobCall.Update update) {
      update.changes().forEach(change -> change(run, change));
    } else if (call instanceof JobCall.Reclaim) {
      run.orphanedAt = null;
    } else {
      end(call, run);
    }
  }

  private static void change(FakeRun run, JobCall.Change change) {
    boolean invalid = change.value().equals("nowhere") && !change.targets().isEmpty();
    String refusal = invalid ? "Invalid partition name specified" : change.refusal();
    if (refusal == null) {
      run.updates.put(change.option(), change.value());
    } else {
      run.refusals.put(change.option(), new JobOptions.Refused(change.value(), refusal));
    }
  }

  private void end(JobCall call, FakeRun run) {
    if (call instanceof JobCall.Finish finish) {
      run.verdict = run.verdict == null && !run.files.isEmpty() ? finish.verdict() : run.verdict;
    } else if (!(call instanceof JobCall.Disown disown)) {
      run.deleted = true;
    } else if (run.answers.isEmpty() && run.start == null) {
      run.removeRecords();
    } else {
      run.orphanedAt = requireNonNullElse(run.orphanedAt, clock.instant());
      run.deleted |=
          !clock.instant().isBefore(run.orphanedAt.plus(Duration.ofDays(disown.retentionDays())));
    }
    run.claimStart(JobRecord.NOBODY);
    run.secrets = false;
    run.news &= call instanceof JobCall.Finish;
  }

  private Stream<FakeSlurm.Row> rows(List<String> targets, boolean ended) {
    return targets.stream()
        .flatMap(target -> slurm.named(target).stream())
        .filter(row -> row.entry().ended() == ended);
  }

  private static void act(JobCall.SlurmAction action, FakeSlurm.Row row) {
    switch (action) {
      case CANCEL -> row.state = "CANCELLED";
      case HOLD -> row.held = true;
      case TERMINATE -> row.terminated = true;
      case REQUEUE -> row.requeue(true);
      case REVIVE -> row.requeue(false);
    }
  }

  @Override
  public List<String> news(String stateDir) {
    return runs.values().stream().filter(run -> run.news).map(run -> run.directory.key()).toList();
  }

  @Override
  public FetchedFile fetch(RemoteOperation.Fetch script) {
    return new FetchedFile(null, "the script " + script.path() + " does not exist");
  }

  /** It has no files but the runs' records, so every source is missing. */
  @Override
  public JobReply.Made unpack(JobDirectory run, SourceOrigin origin) throws IOException {
    JobReply.Made look = (JobReply.Made) call(List.of(new JobCall.Look(run))).get(0);
    return new JobReply.Made(look.record(), false, origin + " is not on this cluster");
  }

  @Override
  public JobReply takeOver(JobDirectory run, RemoteOperation.TakeOver earlier) {
    JobReply.Made look = (JobReply.Made) call(List.of(new JobCall.Look(run))).get(0);
    return new JobReply.Made(look.record(), false, "that job's copy of its source is gone");
  }

  @Override
  public void sweepSources(SiteFacts facts, int days, Set<String> namedSnapshots) {}

  @Override
  public QueueSearch queue() {
    return search(row -> !row.forgotten, null);
  }

  @Override
  public QueueSearch accounting(List<String> jobIds) {
    return accounted(row -> jobIds.contains(row.id));
  }

  @Override
  public QueueSearch accounting(Duration since) {
    return accounted(row -> true);
  }

  private QueueSearch accounted(Predicate<FakeSlurm.Row> which) {
    return slurm.accounting
        ? search(which, null)
        : search(row -> false, "Slurm accounting storage is disabled");
  }

  private QueueSearch search(Predicate<FakeSlurm.Row> which, String error) {
    return QueueSearch.of(
        slurm.rows.stream().filter(which).map(FakeSlurm.Row::entry).toList(),
        clock.instant(),
        error);
  }

  @Override
  public List<OwnedRun> runsOf(String installation, String stateDir) {
    List<OwnedRun> owned = new ArrayList<>();
    for (FakeRun run : runs.values()) {
      Fields owner = Fields.parse(requireNonNullElse(run.text(OwnedRun.RECORD), ""));
      if (!run.deleted && installation.equals(owner.text("installation"))) {
        owned.add(new OwnedRun(run.directory, owner.text("name"), run.orphanedAt != null));
      }
    }
    return owned;
  }

  /** It keeps no time of deletion, so any retention at all lasts for ever. */
  @Override
  public void sweep(SiteFacts facts, int days) {
    runs.values().removeIf(run -> run.deleted && days == 0);
  }

  @Override
  public void connect() {}

  @Override
  public void ping() {}

  @Override
  public void tend() {}

  @Override
  public void renew() {}

  @Override
  public void reset() {}
}
