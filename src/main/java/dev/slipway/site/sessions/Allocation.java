package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.run.JobDirectory;
import dev.slipway.site.Transport.Terminal;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.QueueEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A running job, or one element of an array, and what can be done inside it.
 *
 * @param script whether the job is a user's own batch script, which has no ranks of ours
 */
public record Allocation(
    LoginAccess login,
    JobDirectory directory,
    String jobId,
    @Nullable Integer index,
    boolean script) {

  private static final List<String> BEST_SHELL =
      List.of("sh", "-c", "command -v bash >/dev/null && exec bash; exec sh");

  /** Starts a command beside a rank, in its image and environment; with no words, a shell. */
  public ExecSession enter(int rank, List<String> command, @Nullable Terminal terminal)
      throws IOException {
    List<String> call =
        new ArrayList<>(List.of("enter", rank(rank), terminal == null ? "" : "yes"));
    call.addAll(command.isEmpty() ? BEST_SHELL : command);
    return login.start(request(call), terminal, terminal == null);
  }

  /** Starts a tunnel to a rank's node, with the init in this folder at its far end. */
  public ExecSession forward(int rank, String initDir) throws IOException {
    return login.start(request(List.of("forward", rank(rank), initDir)), null, false);
  }

  /** Signals the tasks; for a script that runs none, or if asked to, its shell. */
  public void signal(String name, boolean batchShell) throws IOException {
    if (batchShell && !script) {
      throw new Refusal(Refusal.Kind.CONFLICT, "--batch is for jobs that have a script");
    }
    login.run(request(List.of("send", name, batchShell ? "batch" : script ? "either" : "steps")));
  }

  /** Cancels some of an array's elements, waiting or running. */
  public void cancel(IndexSet elements) throws IOException {
    List<String> call = new ArrayList<>(List.of("cancel_elements"));
    call.addAll(QueueEntry.targets(jobId, elements));
    login.run(request(call));
  }

  /** The same for a packed array, whose workers find it in the ledger. */
  public void cancelPacked(IndexSet elements) throws IOException {
    for (String list : elements.plainLists()) {
      login.run(List.of("cancel_packed", directory.stateDir(), directory.key(), list));
    }
  }

  /** What each rank uses, measured over half a second. */
  public List<RankUsage> measure() throws IOException {
    return RankUsage.parse(new String(login.run(request(List.of("measure"))), UTF_8), script);
  }

  private String rank(int rank) throws Refusal {
    if (script && rank != 0) {
      throw new Refusal(Refusal.Kind.CONFLICT, "a script has no ranks: leave out --rank");
    }
    return script ? "" : Integer.toString(rank);
  }

  /** The gate's verbs for a running job all begin with the same arguments. */
  private List<String> request(List<String> call) {
    List<String> words = new ArrayList<>(call);
    words.addAll(
        1, List.of(directory.stateDir(), directory.key(), jobId, Objects.toString(index, "")));
    return words;
  }
}
