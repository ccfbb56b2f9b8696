package dev.slipway.cli.follow;

import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows a job, through restarts of the API server and expired tokens. */
public final class JobWatch {
  private static final long TICK_MILLIS = 500;

  private final Jobs jobs;
  private final JsonNode first;
  private final String name;
  private final BlockingQueue<JsonNode> changes = new LinkedBlockingQueue<>();
  private String told = "";

  public JobWatch(Jobs jobs, JsonNode first) {
    this.jobs = jobs;
    this.first = first;
    this.name = first.at("/metadata/name").asText();
  }

  /** Shows a line that moves on a terminal, and elsewhere a line for each change. */
  public JsonNode untilFinished(@Nullable Duration timeout) throws InterruptedException {
    JsonNode job = await(StatusText::isFinished, timeout, true);
    if (!StatusText.isFinished(job)) {
      throw new PluginException(
          "timed out waiting for " + JobName.reference(name) + ": " + StatusText.describe(job));
    }
    return job;
  }

  /** The same, until the job is as wanted or has ended. */
  public JsonNode until(Predicate<JsonNode> wanted) throws InterruptedException {
    return await(wanted.or(StatusText::isFinished), null, true);
  }

  /** Shows nothing, and returns the job as it is if the time runs out. */
  public JsonNode briefly(Predicate<JsonNode> wanted, Duration time) throws InterruptedException {
    return await(wanted.or(StatusText::isFinished), time, false);
  }

  private JsonNode await(Predicate<JsonNode> done, @Nullable Duration timeout, boolean shown)
      throws InterruptedException {
    if (done.test(first)) {
      return first;
    }
    Instant began = Instant.now();
    Background watching = Background.run(() -> watch(done));
    JsonNode job = first;
    while (!done.test(job)) {
      if (shown) {
        show(job);
      }
      if (timeout != null && Instant.now().isAfter(began.plus(timeout))) {
        break;
      }
      watching.check();
      job = requireNonNullElse(changes.poll(TICK_MILLIS, TimeUnit.MILLISECONDS), job);
    }
    Console.endProgress();
    return job;
  }

  private void show(JsonNode job) {
    String state = StatusText.describe(job);
    String line = name + ": " + state + StatusText.elapsed(job, Instant.now());
    if (Console.showsProgress()) {
      Console.progress(line);
    } else if (!state.equals(told)) {
      Console.tell(line);
      told = state;
    }
  }

  private void watch(Predicate<JsonNode> done) throws IOException, InterruptedException {
    JsonNode job = first;
    Reconnection connection = new Reconnection();
    connection.heard();
    while (!done.test(job)) {
      try {
        job = readEvents(job, done);
        if (!done.test(job)) {
          job = accept(jobs.get(name));
        }
        connection.heard();
      } catch (IOException | PluginException e) {
        boolean expired =
            e instanceof PluginException refusal && refusal.httpStatus() == HTTP_UNAUTHORIZED;
        if (!(expired || Reconnection.isOutage(e)) || connection.isHopeless()) {
          throw e;
        }
        Thread.sleep(2000);
        jobs.server().renewIdentity();
      }
    }
  }

  private JsonNode readEvents(JsonNode from, Predicate<JsonNode> done) throws IOException {
    JsonNode job = from;
    try (Answer answer = jobs.watch(from)) {
      BufferedReader lines = new BufferedReader(new InputStreamReader(answer.body(), UTF_8));
      String line;
      while (!done.test(job) && (line = lines.readLine()) != null) {
        JsonNode event = Documents.readJson(line);
        String type = event.path("type").asText();
        if (type.equals("ERROR")) {
          break;
        }
        job = accept(event.path("object"));
        if (type.equals("DELETED") && !done.test(job)) {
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
