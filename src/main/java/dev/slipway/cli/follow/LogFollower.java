package dev.slipway.cli.follow;

import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Prints a job's output to its end. A piece is printed only once the operator has said where it
 * ends, and a new connection starts from there, so that nothing is lost or repeated.
 */
public final class LogFollower {
  private final Jobs jobs;
  private final String job;
  private final boolean oneTask;
  private final Map<String, String> offsets = new HashMap<>();
  private final List<Frame> pending = new ArrayList<>();
  private @Nullable String openLine;

  public LogFollower(Jobs jobs, String job, boolean oneTask) {
    this.jobs = jobs;
    this.job = job;
    this.oneTask = oneTask;
  }

  public void follow() throws IOException, InterruptedException {
    Reconnection connection = new Reconnection();
    connection.heard(); // The job has just been created.
    while (true) {
      try (Answer answer = connection.open(() -> jobs.stream(job, Subresource.LOG, query()))) {
        pending.clear();
        if (Frames.receiveAll(answer, this::accept).isPresent()) {
          return;
        }
      }
      // A job may be silent for hours, so having been connected counts as progress.
      connection.heard();
      connection.cutOff();
    }
  }

  Query query() {
    Query query = new Query().with("follow", true).with("resumable", true);
    offsets.forEach((file, offset) -> query.with("from", offset + " " + file));
    return query.with("oneTask", oneTask).with("openLine", openLine);
  }

  private void accept(Frame frame) {
    if (frame.kind() != Frame.Kind.POSITION) {
      pending.add(frame);
      return;
    }
    String[] offsetAndFile = frame.text().split(" ", 2);
    offsets.put(offsetAndFile[1], offsetAndFile[0]);
    for (Frame piece : pending) {
      byte[] bytes = piece.bytes();
      if (piece.kind() == Frame.Kind.STDERR) {
        Console.writeError(bytes);
      } else {
        Console.write(bytes);
        openLine = bytes[bytes.length - 1] == '\n' ? null : offsetAndFile[1];
      }
    }
    pending.clear();
  }
}
