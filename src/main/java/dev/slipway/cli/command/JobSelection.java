package dev.slipway.cli.command;

import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The jobs that a command is about, by their names or their labels. */
final class JobSelection {
  @Parameters(paramLabel = "JOB", description = "SlurmJobs, or job/NAME.")
  List<String> names = new ArrayList<>();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "In place of names: the jobs with these labels.")
  @Nullable String selector;

  /**
   * Reads the names, before anything connects. picocli would call a bad one an unmatched argument,
   * since names are optional. An empty selector matches every job, and is likely an unset variable.
   */
  void check() {
    // A method reference would keep all of picocli's converters out of the class-data archive.
    check(name -> new JobName().convert(name));
  }

  void check(UnaryOperator<String> reader) {
    names.replaceAll(reader);
    if (names.isEmpty() && (selector == null || selector.isBlank())) {
      throw new PluginException("Missing required parameter: 'JOB', or a label selector with -l");
    }
    if (!names.isEmpty() && selector != null) {
      throw new PluginException("give the jobs' names or -l, not both");
    }
  }

  /** At least one. */
  List<String> resolve(Jobs jobs) throws IOException {
    if (selector == null) {
      return names;
    }
    List<String> found =
        jobs.list(selector)
            .path("items")
            .valueStream()
            .map(job -> job.at("/metadata/name").asText())
            .toList();
    if (found.isEmpty()) {
      throw new PluginException("no SlurmJob of " + jobs.namespace() + " matches " + selector);
    }
    return found;
  }
}
