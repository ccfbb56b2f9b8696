package dev.slipway.cli.command;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParseResult;

/**
 * An argument job/NAME stands for the SlurmJob of that name only if the Job owns it. This makes
 * sure of that before a command runs, and otherwise says what has become of the Job.
 */
public final class BatchJobArgument {
  private static final Pattern ARGUMENT =
      Pattern.compile("(?is)" + JobName.BATCH_KIND + "(?<name>[^/:]+)(?<path>:.*)?");
  private static final int POLL_MILLIS = 500;

  /** How long a command that does not wait gives the operator to make the SlurmJob. */
  private static final Duration MOMENT = Duration.ofSeconds(5);

  private BatchJobArgument() {}

  public static void check(ParseResult parsed) throws IOException, InterruptedException {
    for (var parameter : parsed.matchedPositionals()) {
      boolean takesJob = parameter.paramLabel().startsWith("JOB");
      boolean copies = parameter.paramLabel().matches("FROM|TO|PATH");
      for (String word : parameter.originalStringValues()) {
        Matcher argument = ARGUMENT.matcher(word);
        if (argument.matches() && (takesJob || (copies && argument.group("path") != null))) {
          await(Jobs.of(connection(parsed)), argument.group("name"), patience(parsed));
        }
      }
    }
  }

  private static ConnectionFlags connection(ParseResult parsed) {
    return parsed.commandSpec().userObject() instanceof RerunCommand rerun
        ? rerun.flags.connection
        : (ConnectionFlags)
            requireNonNull(parsed.commandSpec().mixins().get("connection")).userObject();
  }

  /** Null for a command that waits without end. */
  private static @Nullable Duration patience(ParseResult parsed) {
    if (parsed.commandSpec().userObject() instanceof WaitCommand wait) {
      return wait.timeout;
    }
    return parsed.hasMatchedOption("--follow") ? null : MOMENT;
  }

  private static void await(Jobs jobs, String name, @Nullable Duration patience)
      throws IOException, InterruptedException {
    Instant began = Instant.now();
    for (JsonNode job = jobs.batchJob(name);
        !ownsItsNamesake(jobs, job);
        job = jobs.batchJob(name)) {
      if (!job.at("/spec/managedBy").asText().equals(SlurmJob.CONTROLLER)) {
        throw new PluginException(
            "job/"
                + name
                + " does not run on Slurm: its spec.managedBy is not "
                + SlurmJob.CONTROLLER);
      }
      for (JsonNode condition : job.at("/status/conditions")) {
        if (condition.path("type").asText().matches("Failed|Complete")) {
          throw new PluginException(
              "job/%s has ended, and has no SlurmJob: %s: %s"
                  .formatted(
                      name, condition.path("reason").asText(), condition.path("message").asText()));
        }
      }
      if (patience != null && Instant.now().isAfter(began.plus(patience))) {
        throw new PluginException(
            "job/"
                + name
                + " has no SlurmJob yet: "
                + (job.at("/spec/suspend").asBoolean()
                    ? "it is suspended"
                    : "see its Events, and whether the chart has jobs.enabled"));
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private static boolean ownsItsNamesake(Jobs jobs, JsonNode job) throws IOException {
    try {
      return jobs.get(job.at("/metadata/name").asText())
          .at("/metadata/ownerReferences")
          .findValuesAsText("uid")
          .contains(job.at("/metadata/uid").asText());
    } catch (PluginException e) {
      if (e.httpStatus() != HTTP_NOT_FOUND) {
        throw e;
      }
      return false;
    }
  }
}
