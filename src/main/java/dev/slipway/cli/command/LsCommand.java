package dev.slipway.cli.command;

import dev.slipway.cli.files.RemotePath;
import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.stream.FileEntry;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List a folder under a job's working directory, or with :PATH the account's.",
    footer = {"  kubectl slurm ls train", "  kubectl slurm ls -l 'train:out/*.json'"})
public final class LsCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      description = "A SlurmJob, JOB:PATH or :PATH. PATH may be a glob.")
  String place = "";

  @Option(
      names = {"-l", "--long"},
      description = "Show each size in bytes, and time. Default: on a terminal.")
  boolean detailed = Console.isTerminal(1);

  @Mixin AccountFlag account = new AccountFlag();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    RemotePath remote = account.path(place);
    Jobs jobs = Jobs.of(connection);
    try {
      return list(jobs, remote, false);
    } catch (PluginException e) {
      if (!remote.mayBeGlob(e)) {
        throw e;
      }
      return list(jobs, remote, true);
    }
  }

  private int list(Jobs jobs, RemotePath remote, boolean glob) throws IOException {
    try (Answer answer = remote.read(jobs, remote.query().with("list", true).with("glob", glob))) {
      return Frames.receive(answer, frame -> print(FileEntry.parse(frame.text()), remote))
          .orElseThrow(Frames::cutOff);
    }
  }

  private void print(FileEntry entry, RemotePath remote) {
    boolean folder = entry.type() == FileEntry.Type.FOLDER;
    String name = (entry.path().isEmpty() ? remote.path() : entry.path()) + (folder ? "/" : "");
    if (Console.isTerminal(1)) {
      name = name.replaceAll("\\p{Cc}", "?"); // A job chooses its files' names.
    }
    String size =
        folder ? "-" : entry.type() == FileEntry.Type.OTHER ? "?" : Long.toString(entry.size());
    String details =
        detailed ? "%13s  %s  ".formatted(size, Instant.ofEpochSecond(entry.modified())) : "";
    Console.write(RawNames.encode(details + name + "\n"));
  }
}
