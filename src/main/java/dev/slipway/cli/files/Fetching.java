package dev.slipway.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.follow.Reconnection;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Interruption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Asks for files until they have all arrived. */
public record Fetching(Jobs jobs, RemotePath source) {

  /** One file or folder, which gets the target's name. Returns the exit code. */
  public int literal(Path target) throws IOException, InterruptedException {
    return receive(new Download(target), source::query);
  }

  /** One file, to standard output. */
  public int print() throws IOException, InterruptedException {
    return receive(new Printout(source.path()), source::query);
  }

  /** All that a glob matches, under a folder. */
  public int matches(Path folder) throws IOException, InterruptedException {
    return receive(new Download(folder), () -> source.query().with("glob", true));
  }

  /**
   * Those matches that the job made or changed, but none over a file that was edited here since.
   *
   * @param what the matches, in the user's words
   */
  public int results(Path folder, Instant since, Set<Path> seen, String what)
      throws IOException, InterruptedException {
    // What an earlier glob has fetched would look like an edit.
    Download download = new Download(folder, file -> seen.add(file) && isUntouched(file, since));
    int exitCode = receive(download, () -> source.query().with("glob", true).with("changed", true));
    Console.tell("Fetched " + Amounts.files(download.files()) + " for " + what);
    return exitCode;
  }

  /** The same matches, each with its path, for a reader in this program. */
  public int results(BiConsumer<String, byte[]> reader) throws IOException, InterruptedException {
    return receive(
        new SmallFiles(reader), () -> source.query().with("glob", true).with("changed", true));
  }

  /** Some of what a folder holds, by paths from it. */
  int only(List<String> paths, Path folder) throws IOException, InterruptedException {
    return receive(new Download(folder), () -> source.query().withPaths("only", paths));
  }

  private boolean isUntouched(Path file, Instant since) throws IOException {
    if (Files.exists(file, NOFOLLOW_LINKS)
        && LocalFile.of(file, "").changed().toInstant().isAfter(since)) {
      Console.warn(
          "kept %s, which was edited here meanwhile; kubectl slurm cp %s:PATH gets the job's"
              .formatted(file, source.job()));
      return false;
    }
    return true;
  }

  /** The API server ends such a request after a minute, so a long copy takes several. */
  private int receive(Receiver download, Supplier<Query> query)
      throws IOException, InterruptedException {
    Reconnection connection = new Reconnection();
    try (download;
        Interruption unused = new Interruption(download::close)) {
      while (true) {
        String before = download.position();
        Query rest = query.get().with("from", before.isEmpty() ? null : before);
        try (Answer answer = connection.open(() -> source.read(jobs, rest))) {
          OptionalInt exitCode = Frames.receive(answer, download::accept);
          if (exitCode.isPresent()) {
            download.finish();
            return exitCode.getAsInt();
          }
        }
        if (download.position().equals(before)) {
          connection.cutOff();
        } else {
          connection.heard();
        }
      }
    } finally {
      Console.endProgress();
    }
  }
}
