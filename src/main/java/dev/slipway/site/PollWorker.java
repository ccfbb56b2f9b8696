package dev.slipway.site;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.launch.JobRecord;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.QueueFormat;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks Slurm about all of a login's jobs at once, and not at all when there are none. */
final class PollWorker implements Worker {
  /**
   * How long accounting, or the job's own record, may call a job alive that the controller has
   * dropped.
   */
  private static final Duration LAG = Duration.ofMinutes(2);

  private static final int MOST_IDS = 5000;

  private final RemoteShell shell;
  private final JobTracker runs;
  private final LoginHealth connection;
  private final LoginSettings settings;
  private final InstantSource clock;
  private Map<TrackedJob, Instant> absentSince = Map.of();
  private Instant nextPoll = Instant.MIN;

  PollWorker(
      RemoteShell shell,
      JobTracker runs,
      LoginHealth connection,
      LoginSettings settings,
      InstantSource clock) {
    this.shell = shell;
    this.runs = runs;
    this.connection = connection;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public boolean step() throws IOException {
    if (clock.instant().isBefore(nextPoll)) {
      return false;
    }
    List<JobTracker.Sought> sought = runs.sought();
    if (sought.isEmpty()) {
      connection.slurmAnswered(null);
      return false;
    }
    try {
      poll(sought);
    } finally {
      nextPoll = clock.instant().plus(settings.poll());
    }
    return true;
  }

  private void poll(List<JobTracker.Sought> sought) throws IOException {
    QueueSearch queue = QueueSearch.read(shell.send(QueueSearch.addTo(Calls.slurm())).get(0));
    String error = queue.error();
    if (error == null) {
      List<JobTracker.Sought> absent = new ArrayList<>();
      for (JobTracker.Sought one : sought) {
        List<QueueEntry> entries = queue.of(one.run().directory);
        if (entries.isEmpty()) {
          absent.add(one);
        } else {
          runs.found(one, new Listing(entries, queue.takenAt(), false));
        }
      }
      error =
          absent.isEmpty()
              ? null
              : searchAccounting(
                  absent.subList(0, Math.min(absent.size(), MOST_IDS)), queue.takenAt());
    }
    connection.slurmAnswered(error);
  }

  /** Returns the complaint of a search that failed, which is never taken for "absent". */
  private @Nullable String searchAccounting(List<JobTracker.Sought> absent, Instant takenAt)
      throws IOException {
    Reply reply =
        shell
            .send(
                Calls.slurm()
                    .call(
                        "accounting",
                        QueueFormat.SACCT,
                        QueueFormat.FIELD_END,
                        selection(absent, takenAt)))
            .get(0);
    String error = reply.error();
    if (error != null && !error.contains("accounting storage is disabled")) {
      return error;
    }
    Map<String, List<QueueEntry>> byKey = QueueSearch.byKey(QueueFormat.sacct(reply.raw("rows")));
    Map<TrackedJob, Instant> since = new HashMap<>();
    for (JobTracker.Sought one : absent) {
      Instant first = absentSince.getOrDefault(one.run(), takenAt);
      since.put(one.run(), first);
      List<QueueEntry> entries = byKey.getOrDefault(one.run().directory.key(), List.of());
      // The search may have waited long for the controller, and the job have started meanwhile.
      JobRecord record = requireNonNullElse(runs.record(one.run().directory.key()), one.record());
      if (!seemsAlive(record, entries) || takenAt.isAfter(first.plus(LAG))) {
        runs.found(
            one,
            new Listing(
                entries.stream().filter(QueueEntry::ended).toList(), takenAt, error == null));
      }
    }
    absentSince = since;
    return null;
  }

  /** A job that a crashed controller has forgotten runs on, and may yet record its own end. */
  private static boolean seemsAlive(JobRecord record, List<QueueEntry> accounted) {
    JobRecord.Attempt attempt = record.attempt();
    return accounted.isEmpty()
        ? attempt != null && !attempt.over()
        : !accounted.stream().allMatch(QueueEntry::ended);
  }

  /** By id where every id is known, as that is cheap; otherwise by time. */
  private static String selection(List<JobTracker.Sought> absent, Instant now) {
    List<String> ids = new ArrayList<>();
    Instant earliest = now;
    for (JobTracker.Sought one : absent) {
      JobRecord.Claim claim = one.record().claim();
      String winner = one.record().winner();
      if (winner != null) {
        ids.add(winner);
      } else if (claim != null && Records.answer(claim) instanceof SbatchAnswer.Accepted accepted) {
        ids.add(accepted.jobId());
      }
      if (claim != null && claim.time().isAfter(Instant.EPOCH) && claim.time().isBefore(earliest)) {
        earliest = claim.time();
      }
    }
    return ids.size() == absent.size()
        ? "--jobs=" + String.join(",", ids)
        : "--starttime=now-" + (Duration.between(earliest, now).toHours() + 24) + "hours";
  }
}
