package dev.slipway.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.follow.Background;
import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.RawTerminal;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Run a command or a shell beside a running task, in its image and environment.",
      "Leaving does not end the job."
    },
    customSynopsis = "kubectl slurm exec [OPTIONS] JOB [-- COMMAND [ARG]...]",
    footer = {"  kubectl slurm exec train", "  kubectl slurm exec train --rank 3 -- nvidia-smi"})
public final class ExecCommand implements Callable<Integer> {
  @Mixin JobOrServiceArgument job = new JobOrServiceArgument();

  @Parameters(index = "1..*", paramLabel = "COMMAND", description = "Default: bash, or else sh.")
  List<String> command = new ArrayList<>();

  @Option(names = "--rank", paramLabel = "N", description = "The task to join. Default: 0.")
  @Nullable Integer rank;

  @Option(names = "--index", paramLabel = "N", description = "The element of an array.")
  @Nullable Integer index;

  @Option(
      names = {"-i", "--stdin"},
      description = "Pass standard input on. Default: true.")
  @Nullable Boolean stdin;

  @Option(
      names = {"-t", "--tty"},
      description = "Give it a terminal. Default: if you are at one.")
  @Nullable Boolean tty;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Jobs jobs = Jobs.of(connection);
    job.name = ServiceName.job(jobs, job.name);
    return enter(jobs);
  }

  int enter(Jobs jobs) throws IOException {
    boolean passesInput = requireNonNullElse(stdin, true);
    boolean terminal = requireNonNullElse(tty, passesInput && Console.isTerminal(1));
    if (terminal && !Console.isTerminal(0)) {
      if (tty != null) {
        Console.tell("Unable to use a TTY - input is not a terminal");
      }
      terminal = false;
    }
    Query query = new Query().with("rank", rank).with("index", index);
    command.forEach(word -> query.with("command", word));
    if (terminal) {
      query
          .with("term", System.getenv().getOrDefault("TERM", "xterm"))
          .with("size", RawTerminal.size());
    }
    try (Answer answer = jobs.upgrade(job.name, Subresource.EXEC, query)) {
      FrameWriter operator = new FrameWriter(answer.socket().getOutputStream());
      operator.send(Frame.Kind.PING, "");
      if (!terminal) {
        return converse(answer, operator, passesInput);
      }
      try (RawTerminal raw = new RawTerminal()) {
        raw.onResize(size -> operator.send(Frame.Kind.RESIZE, size));
        return converse(answer, operator, passesInput);
      }
    }
  }

  private static int converse(Answer answer, FrameWriter operator, boolean passesInput)
      throws IOException {
    Background.run(
        () -> {
          if (passesInput) {
            operator.relay(System.in, Frame.Kind.DATA);
          }
          operator.send(Frame.Kind.END_OF_INPUT, "");
        });
    return Frames.print(answer);
  }
}
