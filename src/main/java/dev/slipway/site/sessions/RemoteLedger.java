package dev.slipway.site.sessions;

import dev.slipway.run.JobDirectory;
import dev.slipway.run.pack.Ledger;
import dev.slipway.run.pack.LedgerReader;
import dev.slipway.run.pack.WorkerName;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.List;

/** A packed array's ledger, read through the gate. */
public final class RemoteLedger implements LedgerReader.Source {
  private final JobDirectory job;
  private final Ledger ledger;
  private final LedgerReader reader;
  private RemoteFiles files;

  /** Reads only which elements there are. */
  public RemoteLedger(RemoteFiles files, JobDirectory job) throws IOException {
    this.files = files;
    this.job = job;
    String elements = String.join("", files.ledger(job, Ledger.ELEMENTS, 0)).strip();
    if (elements.isEmpty()) {
      throw new Refusal(Refusal.Kind.CONFLICT, "the array's records are gone");
    }
    ledger = new Ledger(IndexSet.parse(elements));
    reader = new LedgerReader(this, ledger);
  }

  /** Reads what is new. A login's files are replaced when its Secret is. */
  public Ledger update(RemoteFiles current, LedgerReader.Listener listener) throws IOException {
    files = current;
    reader.readAll(listener);
    return ledger;
  }

  @Override
  public List<String> claims(int first) throws IOException {
    return files.ledger(job, "claims", first);
  }

  @Override
  public String journal(WorkerName worker, long offset) throws IOException {
    return String.join("", files.ledger(job, worker.journal(), offset));
  }
}
