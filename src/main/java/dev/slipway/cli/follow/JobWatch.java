package dev.slipway.cli.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.command.JobName;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.StatusText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Follows a job to its end, through restarts of the API server and expired tokens. */
public final class JobWatch {
  private static final long TICK_MILLIS = 500;

  private final Jobs jobs;
  private final JsonNode first;
  private final String name;
  private final BlockingQueue<JsonNode> changes = new LinkedBlockingQueue<>();

  public JobWatch(Jobs jobs, JsonNode first) {
    this.jobs = jobs;
    this.first = first;
    this.name = first.at("/metadata/name").asText();
  }

  /** Shows a line that moves on a terminal, and elsewhere a line for each change. */
  public JsonNode untilFinished(@Nullable Duration timeout) throws InterruptedException {
    if (StatusText.isFinished(first)) {
      return first;
    }
    Instant began = Instant.now();
    Background watching = Background.run(this::watch);
    JsonNode job = first;
    String told = "";
    while (!StatusText.isFinished(job)) {
      String state = StatusText.describe(job);
      String line = name + ": " + state + StatusText.elapsed(job, Instant.now());
      if (Console.showsProgress()) {
        Console.progress(line);
      } else if (!state.equals(told)) {
        Console.tell(line);
        told = state;
      }
      if (timeout != null && Instant.now().isAfter(began.plus(timeout))) {
        throw new PluginException(
            "timed out waiting for " + JobName.reference(name) + ": " + state);
      }
      watching.check();
      job = requireNonNullElse(changes.poll(TICK_MILLIS, TimeUnit.MILLISECONDS), job);
    }
    Console.endProgress();
    return job;
  }

  private void watch() throws IOException, InterruptedException {
    JsonNode job = first;
    Reconnection connection = new Reconnection();
    connection.heard();
    while (!StatusText.isFinished(job)) {
      try {
        job = readEvents(job);
        if (!StatusText.isFinished(job)) {
          job = accept(jobs.get(name));
        }
        connection.heard();
      } catch (IOException | PluginException e) {
        boolean expired = e instanceof PluginException refusal && refusal.httpStatus() == 401;
        if (!(expired || Reconnection.isOutage(e)) || connection.isHopeless()) {
          throw e;
        }
        Thread.sleep(2000);
        jobs.server().renewIdentity();
      }
    }
  }

  private JsonNode readEvents(JsonNode from) throws IOException {
    JsonNode job = from;
    try (Answer answer = jobs.watch(from)) {
      BufferedReader lines = new BufferedReader(new InputStreamReader(answer.body(), UTF_8));
      String line;
      while (!StatusText.isFinished(job) && (line = lines.readLine()) != null) {
        JsonNode event = Documents.readJson(line);
        String type = event.path("type").asText();
        if (type.equals("ERROR")) {
          break;
        }
        job = accept(event.path("object"));
        if (type.equals("DELETED") && !StatusText.isFinished(job)) {
          throw deleted();
        }
      }
    }
    return job;
  }

  private JsonNode accept(JsonNode job) {
    if (!job.at("/metadata/uid").equals(first.at("/metadata/uid"))) {
      throw deleted();
    }
    changes.add(job);
    return job;
  }

  private PluginException deleted() {
    return new PluginException(JobName.reference(name) + " was deleted before it ended");
  }
}
