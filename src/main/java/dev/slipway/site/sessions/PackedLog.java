package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.run.JobDirectory;
import dev.slipway.run.pack.ElementLine;
import dev.slipway.run.pack.Entry;
import dev.slipway.run.pack.IndexList;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the chosen elements' output out of the logs of a packed array's workers. */
final class PackedLog {
  private static final int MOST_TAIL_BYTES = 32 << 20;

  private final JobDirectory job;
  private final LogChoice choice;

  /** By a log's path: where the chosen elements have written. Empty if all are chosen. */
  private final Map<String, Span> spans = new HashMap<>();

  private final Map<Integer, Deque<ElementLine>> tails = new TreeMap<>();
  private @Nullable RemoteLedger ledger;
  private long tailBytes;

  /** The element whose line has not ended, or -1. */
  private int unfinished = -1;

  /** Text for a reader, and what the workers say themselves. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Picked(byte[] output, byte[] messages) {}

  private static final class Span {
    final long from;
    final Set<Integer> open = new HashSet<>();
    long to;

    Span(long from) {
      this.from = from;
    }
  }

  PackedLog(JobDirectory job, LogChoice choice) {
    this.job = job;
    this.choice = choice;
  }

  /** Learns where the chosen elements have run, so that only those parts need be read. */
  void update(RemoteFiles files) throws IOException {
    IndexSet chosen = choice.index();
    if (chosen != null) {
      ledger = ledger != null ? ledger : new RemoteLedger(files, job);
      ledger.update(files, (worker, entry) -> note(worker.log(), entry, chosen));
    }
  }

  private void note(String log, Entry entry, IndexSet chosen) {
    if (entry instanceof Entry.Begin begin) {
      among(begin.elements(), chosen)
          .forEach(
              index ->
                  spans.computeIfAbsent(log, any -> new Span(begin.logOffset())).open.add(index));
    }
    Span span = spans.get(log);
    if (span != null && entry instanceof Entry.Withdraw withdrawn) {
      among(withdrawn.elements(), chosen).forEach(span.open::remove);
    } else if (span != null && entry instanceof Entry.End end && end.logOffset() >= 0) {
      among(end.elements(), chosen)
          .forEach(index -> span.to = span.open.remove(index) ? end.logOffset() : span.to);
    }
  }

  private static IntStream among(IndexList elements, IndexSet chosen) {
    return IntStream.of(elements.indices()).filter(chosen::contains);
  }

  boolean includes(LogFile file) {
    return choice.role() == null
        && requireNonNullElse(choice.rank(), 0) == 0
        && (choice.index() == null || spans.containsKey(file.path()));
  }

  /** Where to begin in a file that has not been read yet. */
  long start(LogFile file) {
    Span span = spans.get(file.path());
    return span == null ? 0 : Math.min(span.from, file.size());
  }

  long end(LogFile file) {
    Span span = spans.get(file.path());
    return span == null || !span.open.isEmpty() ? file.size() : Math.min(span.to, file.size());
  }

  /**
   * Takes whole lines of a worker's log.
   *
   * @param tail with a number, so many last lines of each element are kept for {@link #tails}
   */
  Picked pick(LogFile file, byte[] piece, int length, @Nullable Integer tail) throws Refusal {
    StringBuilder output = new StringBuilder();
    StringBuilder messages = new StringBuilder();
    for (String text : new String(piece, 0, length, ISO_8859_1).split("\n", 0)) {
      ElementLine line = ElementLine.parse(text);
      if (line == null) {
        messages.append(choice.index() == null ? file.label() + text + "\n" : "");
      } else if (choice.includes(line) && tail != null) {
        keep(line, tail);
      } else if (choice.includes(line)) {
        show(line, output);
      }
    }
    return new Picked(
        output.toString().getBytes(ISO_8859_1), messages.toString().getBytes(ISO_8859_1));
  }

  /** The lines that were kept, by element. */
  byte[] tails() {
    StringBuilder output = new StringBuilder();
    tails.values().forEach(lines -> lines.forEach(line -> show(line, output)));
    tails.clear();
    return output.toString().getBytes(ISO_8859_1);
  }

  private void keep(ElementLine line, int count) throws Refusal {
    Deque<ElementLine> lines = tails.computeIfAbsent(line.index(), any -> new ArrayDeque<>(2));
    if (!lines.isEmpty() && lines.getLast().attempt() > line.attempt()) {
      return;
    }
    lines.add(line);
    tailBytes += cost(line);
    while (lines.size() > count || lines.getFirst().attempt() < line.attempt()) {
      tailBytes -= cost(lines.remove());
    }
    if (tailBytes > MOST_TAIL_BYTES) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "the elements' last lines are over 32 MiB: choose some with --index");
    }
  }

  private static int cost(ElementLine line) {
    return line.text().length() + 200;
  }

  private void show(ElementLine line, StringBuilder output) {
    if (unfinished != line.index()) {
      output.append(unfinished < 0 ? "" : "\n");
      output.append(choice.labelsElements() ? LogFile.label(line) : "");
    }
    output.append(line.text());
    unfinished = line.text().endsWith("\n") ? -1 : line.index();
  }
}
