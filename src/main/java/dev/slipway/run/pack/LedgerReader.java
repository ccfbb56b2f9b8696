package dev.slipway.run.pack;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what is new in a ledger's files, on a node or through the gate. */
public final class LedgerReader {
  private final Source source;
  private final Ledger ledger;

  /** How far each journal has been read, of the workers that may yet add to theirs. */
  private final Map<WorkerName, Long> offsets = new LinkedHashMap<>();

  private int claims;

  /** A ledger's files. Text is bytes, one to a char. */
  public interface Source {
    /** Some claims from this number on, in their order; none if there is no such claim yet. */
    List<String> claims(int first) throws IOException;

    /** Some of a journal from an offset on, with at least one whole line if there is one. */
    String journal(WorkerName worker, long offset) throws IOException;
  }

  /** Is told of each line that concerns a worker. */
  public interface Listener {
    void read(WorkerName worker, Entry entry);
  }

  public LedgerReader(Source source, Ledger ledger) {
    this.source = source;
    this.ledger = ledger;
  }

  /** The number that the next claim must have. */
  public int nextClaim() {
    return claims + 1;
  }

  /** Reads the new claims alone, and returns their lines. */
  public List<Entry> readClaims() throws IOException {
    return readClaims((worker, entry) -> {});
  }

  /** Reads all that is new, and says whether there was any. */
  public boolean readAll(Listener listener) throws IOException {
    boolean news = !readClaims(listener).isEmpty();
    for (WorkerName worker : List.copyOf(offsets.keySet())) {
      news |= readJournal(worker, listener);
      if (!ledger.ownership().workers().contains(worker)) {
        offsets.remove(worker);
      }
    }
    return news;
  }

  private List<Entry> readClaims(Listener listener) throws IOException {
    List<Entry> all = new ArrayList<>();
    for (List<String> texts = source.claims(nextClaim());
        !texts.isEmpty();
        texts = source.claims(nextClaim())) {
      for (String text : texts) {
        List<Entry> entries = parseClaim(text);
        if (entries.get(0) instanceof Entry.Take take) {
          offsets.putIfAbsent(take.worker(), 0L);
        } else if (entries.get(0) instanceof Entry.Close close) {
          entries.forEach(entry -> listener.read(close.worker(), entry));
        }
        ledger.claim(entries);
        all.addAll(entries);
        claims++;
      }
    }
    return all;
  }

  private List<Entry> parseClaim(String text) throws IOException {
    try {
      List<Entry> entries = new ArrayList<>();
      for (String line : text.substring(0, text.lastIndexOf('\n')).split("\n", -1)) {
        entries.add(Entry.parse(line));
      }
      return entries;
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IOException("claim " + nextClaim() + " of the array's ledger is damaged", e);
    }
  }

  /** An unfinished last line is left for later: its worker does not act on it until it is whole. */
  private boolean readJournal(WorkerName worker, Listener listener) throws IOException {
    long start = offsets.getOrDefault(worker, 0L);
    long offset = start;
    for (String text = source.journal(worker, offset);
        text.indexOf('\n') >= 0;
        text = source.journal(worker, offset)) {
      for (String line : text.substring(0, text.lastIndexOf('\n')).split("\n", -1)) {
        offset += line.length() + 1;
        try {
          Entry entry = Entry.parse(line);
          ledger.journal(worker, entry);
          listener.read(worker, entry);
        } catch (IllegalArgumentException e) {
          ledger.distrust(worker);
        }
      }
      offsets.put(worker, offset);
    }
    return offset > start;
  }
}
