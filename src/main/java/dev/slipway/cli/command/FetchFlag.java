package dev.slipway.cli.command;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.Mistakes;
import dev.slipway.cli.files.Fetching;
import dev.slipway.cli.files.RemotePath;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** {@code --fetch}, which brings back a job's results when it has ended. */
final class FetchFlag {
  @Option(
      names = "--fetch",
      paramLabel = "GLOB",
      description = "At the end, bring back what the job made or changed of these.")
  List<String> globs = new ArrayList<>();

  /** An edit after this is not in the snapshot, and must not be fetched over. */
  private final Instant began = Instant.now();

  /** To be called before there is any waiting. */
  void check() {
    for (String glob : globs) {
      if (glob.startsWith("/") || List.of(glob.split("/", -1)).contains("..")) {
        throw new PluginException("--fetch " + glob + ": give a path inside the working directory");
      }
    }
  }

  /** For a job that this command has created. Returns whether all of it could be read. */
  boolean fetch(Jobs jobs, JsonNode job) throws IOException, InterruptedException {
    return fetch(jobs, job, began);
  }

  /** The same for an earlier job, whose time of creation is rounded down to a second. */
  boolean fetchLater(Jobs jobs, JsonNode job) throws IOException, InterruptedException {
    return globs.isEmpty()
        || fetch(
            jobs,
            job,
            Instant.parse(job.at("/metadata/creationTimestamp").asText()).plusSeconds(1));
  }

  private boolean fetch(Jobs jobs, JsonNode job, Instant since)
      throws IOException, InterruptedException {
    if (globs.isEmpty() || !job.path("status").has("jobId")) {
      return true;
    }
    String name = job.at("/metadata/name").asText();
    boolean perElement = job.at("/status/perElement").asBoolean();
    Path folder = perElement ? Path.of("").toRealPath().resolve(name) : counterpart(job);
    boolean whole = true;
    Set<Path> fetched = new HashSet<>();
    for (String glob : globs) {
      RemotePath remote = new RemotePath(name, perElement ? "[0-9]*/" + glob : glob, null);
      String what = perElement ? glob + ", into " + name + "/" : glob;
      try {
        whole &= new Fetching(jobs, remote).results(folder, since, fetched, what) == 0;
      } catch (IOException | PluginException e) {
        boolean noMatch =
            e instanceof PluginException refusal && refusal.httpStatus() == HTTP_NOT_FOUND;
        Console.warn(
            "--fetch "
                + glob
                + ": "
                + (noMatch ? "the job made no such file" : Mistakes.describe(e)));
        whole &= noMatch;
      }
    }
    return whole;
  }

  /** The folder here that stands for the job's working directory. */
  private static Path counterpart(JsonNode job) throws IOException {
    String workingDir =
        job.at("/spec/workingDir")
            .asText()
            .replaceFirst("^\\$(SLIPWAY_SOURCE|\\{SLIPWAY_SOURCE})(/+|$)", "");
    Path here = Path.of("").toRealPath();
    Path inside = here.resolve(workingDir).normalize();
    return workingDir.matches("(?s)[/~].*|.*\\$.*") || !inside.startsWith(here) ? here : inside;
  }
}
