package dev.slipway.init.pack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.Backlog;
import dev.slipway.attempt.Cause;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.init.job.Disk;
import dev.slipway.launch.PackSettings;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.Tally;
import dev.slipway.run.pack.ElementLine;
import dev.slipway.run.pack.Ledger;
import dev.slipway.run.pack.WorkerName;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the job's program does for a packed array: it settles what its workers leave, and sums the
 * ledger up for the operator.
 */
public final class PackedAllocation {
  /** The tally is written when so many parts of the array have ended, or after so long. */
  private static final int TALLY_PARTS = 50;

  private static final long TALLY_MILLIS = 30_000;
  private static final int MOST_TALLIES = 3;
  private static final int TAIL_BYTES = 1 << 18;

  private final JobDirectory job;
  private final PackSettings pack;
  private final int allocation;
  private final Disk disk;
  private final UnaryOperator<String> tailOf;
  private @Nullable SharedLedger ledger;
  private String published = "";
  private int publishedEnds = -1;
  private long publishedAt;
  private Ledger.@Nullable FailedElement failed;
  private String failure = "";

  /** The last gives a log's last lines as a status may show them. */
  public PackedAllocation(
      JobDirectory job,
      PackSettings pack,
      int allocation,
      Disk disk,
      UnaryOperator<String> tailOf) {
    this.job = job;
    this.pack = pack;
    this.allocation = allocation;
    this.disk = disk;
    this.tailOf = tailOf;
  }

  /** The line of an attempt's record without which its workers begin nothing. */
  public static String deadline(@Nullable Long seconds) {
    return Orders.DEADLINE + "=" + requireNonNullElse(seconds, "none");
  }

  /** Each allocation reads every worker's journal, so the more there are, the more rarely. */
  public long roundMillis() {
    return Math.max(500, Math.min(TALLY_MILLIS, 16L * pack.workers() * pack.workers()));
  }

  public RestartPolicy policy(int attempt) {
    try {
      return Backlog.policy(attempt - 1 - read().ownership().latestAttempt(allocation));
    } catch (IOException e) {
      return RestartPolicy.NEVER;
    }
  }

  public Backlog backlog(int attempt) throws IOException {
    Ledger state = read();
    return new Backlog(
        state.hasWorkFor(allocation), state.ownership().latestAttempt(allocation) == attempt);
  }

  /** Whether a worker of this allocation has elements and has not said that it has stopped. */
  public boolean hasSilentWorkers() throws IOException {
    Ledger state = read();
    return own(state).stream().anyMatch(worker -> !state.hasStopped(worker));
  }

  /**
   * Settles what this allocation's workers had. Their attempts must be over on record.
   *
   * @param silentToo whether the lease of those that have not stopped has run out
   * @param causes why each attempt has ended
   */
  public void close(boolean silentToo, IntFunction<Cause> causes) throws IOException {
    close((state, worker) -> silentToo || state.hasStopped(worker), causes);
    // Every allocation writes the one tally, so each looks afterwards whether its own was stale.
    int tries = 0;
    do {
      write(summary());
    } while (++tries < MOST_TALLIES && readsNews());
  }

  /** While the workers run: frees what a finished one has left, and has the tally follow them. */
  public void round(long now) throws IOException {
    close(
        (state, worker) -> state.hasStopped(worker) && !state.hasOpen(worker),
        attempt -> Cause.Succeeded);
    Tally tally = shared().state().states().tally(Tally.LONGEST_LIST);
    int step = shared().all().size() / TALLY_PARTS;
    boolean due =
        tally.ended() >= publishedEnds + step
            || now >= publishedAt + TALLY_MILLIS
            || (failed == null && tally.failed().count() > 0);
    String summary = summary();
    if ((due || tally.done())
        && tally.running().count() + tally.ended() > 0
        && !summary.equals(published)) {
      write(summary);
      publishedEnds = tally.ended();
      publishedAt = now;
    }
  }

  private void close(BiPredicate<Ledger, WorkerName> which, IntFunction<Cause> causes)
      throws IOException {
    while (true) {
      Ledger state = read();
      WorkerName worker =
          own(state).stream().filter(one -> which.test(state, one)).findFirst().orElse(null);
      if (worker == null) {
        return;
      }
      Cause cause = causes.apply(worker.attempt());
      shared().offer(allocation + "." + worker, state.closing(worker, cause, pack.restart()));
    }
  }

  private String summary() throws IOException {
    Ledger state = shared().state();
    return state.states().tally(Tally.LONGEST_LIST).fields()
        + ("failedAttempts=" + state.failedAttempts() + "\n")
        + ("attempt=" + Math.max(0, state.latestAttempt()) + "\n")
        + failure(state.firstFailure());
  }

  private void write(String summary) throws IOException {
    String draft = job.records() + "/tally." + allocation;
    disk.remove(draft);
    disk.writeDurably(draft, 0, summary);
    disk.rename(draft, job.records() + "/" + Tally.RECORD);
    disk.write(job.spool(), 0, "");
    published = summary;
  }

  private String failure(Ledger.@Nullable FailedElement element) {
    if (element != null && !element.equals(failed)) {
      failed = element;
      failure =
          ("index=" + element.index() + "\nnode=" + element.node())
              + ("\ncause=" + element.how().cause())
              + ("\nexitCode=" + Objects.toString(element.how().exitCode(), ""))
              + ("\ntail=" + Base64.getEncoder().encodeToString(tail(element).getBytes(ISO_8859_1)))
              + "\n";
    }
    return failure;
  }

  private String tail(Ledger.FailedElement element) {
    long from = Math.max(0, element.logOffset() - TAIL_BYTES);
    StringBuilder own = new StringBuilder();
    try {
      String path = job.logs() + "/" + element.worker().log();
      for (String text : disk.readPart(path, from, TAIL_BYTES).split("\n", -1)) {
        ElementLine line = ElementLine.parse(text);
        if (line != null
            && line.index() == element.index()
            && line.attempt() == element.how().tries().attempts() - 1) {
          own.append(line.text());
        }
      }
    } catch (IOException expected) {
      // The workload may have removed its logs.
    }
    return own.length() == 0 || element.logOffset() < 0 ? "" : tailOf.apply(own.toString());
  }

  private List<WorkerName> own(Ledger state) {
    return state.ownership().workers().stream()
        .filter(worker -> worker.allocation() == allocation)
        .toList();
  }

  private Ledger read() throws IOException {
    readsNews();
    return shared().state();
  }

  private boolean readsNews() throws IOException {
    return shared().reader().readAll((worker, entry) -> {});
  }

  private SharedLedger shared() throws IOException {
    if (ledger == null) {
      ledger = new SharedLedger(disk, job.records());
    }
    return ledger;
  }
}
