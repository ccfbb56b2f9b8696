package dev.slipway.init.pack;

import dev.slipway.init.job.Disk;
import dev.slipway.run.pack.Entry;
import dev.slipway.run.pack.Ledger;
import dev.slipway.run.pack.LedgerReader;
import dev.slipway.run.pack.WorkerName;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.List;

/** A packed array's ledger, as a node reaches it. */
final class SharedLedger implements LedgerReader.Source {
  private static final int LONGEST_RECORD = 16 << 20;
  private static final int JOURNAL_BYTES = 1 << 20;

  private final Disk disk;
  private final String folder;
  private final Ledger ledger;
  private final LedgerReader reader;
  private final IndexSet all;

  SharedLedger(Disk disk, String records) throws IOException {
    this.disk = disk;
    folder = records + "/" + Ledger.FOLDER;
    try {
      all =
          IndexSet.parse(disk.readPart(records + "/" + Ledger.ELEMENTS, 0, LONGEST_RECORD).strip());
    } catch (IllegalArgumentException e) {
      throw new IOException("the record of the array's elements is damaged", e);
    }
    if (!disk.exists(folder)) {
      disk.claimDirectory(folder);
    }
    ledger = new Ledger(all);
    reader = new LedgerReader(this, ledger);
  }

  IndexSet all() {
    return all;
  }

  Ledger state() {
    return ledger;
  }

  LedgerReader reader() {
    return reader;
  }

  /**
   * Offers the next claim, which follows from those that have been read. Whether another was first
   * shows when the claims are read again, as NFS may deny a link that it has made.
   */
  void offer(String writer, List<Entry> entries) throws IOException {
    String offer = folder + "/offer." + writer;
    int number = reader.nextClaim();
    disk.remove(offer);
    disk.writeDurably(offer, 0, Entry.lines(entries));
    try {
      disk.link(offer, claim(number));
    } catch (IOException e) {
      if (!exists(claim(number))) {
        throw e;
      }
    }
    disk.remove(offer);
  }

  void append(WorkerName worker, long offset, String lines) throws IOException {
    disk.writeDurably(folder + "/" + worker.journal(), offset, lines);
  }

  @Override
  public List<String> claims(int first) throws IOException {
    return exists(claim(first))
        ? List.of(disk.readPart(claim(first), 0, LONGEST_RECORD))
        : List.of();
  }

  @Override
  public String journal(WorkerName worker, long offset) throws IOException {
    String path = folder + "/" + worker.journal();
    return exists(path) ? disk.readPart(path, offset, JOURNAL_BYTES) : "";
  }

  private boolean exists(String path) {
    return disk.exists(path)
        || (!disk.refresh(folder, path.substring(folder.length() + 1)).isEmpty()
            && disk.exists(path));
  }

  private String claim(int number) {
    return folder + "/claim." + number;
  }
}
