package dev.slipway.translate;

import dev.slipway.run.JobDirectory;
import dev.slipway.run.LogNames;
import dev.slipway.slurm.SbatchOption;
import java.util.ArrayList;
import java.util.List;

/** Slurm takes the paths of a job's streams as patterns, the state directory's part included. */
final class OutputPatterns {
  private OutputPatterns() {}

  /** Where Slurm writes the log of a job that has a command or roles. */
  static String slurmLog(JobDirectory directory, boolean array) {
    return under(directory.records(), LogNames.ofSlurm(array ? "%a" : null));
  }

  /**
   * sbatch puts the current directory in front of a relative pattern as it is. These options spell
   * the job's directory out instead, where it would be misread.
   */
  static List<SbatchOption> anchored(JobDirectory directory, List<SbatchOption> options) {
    List<SbatchOption> anchored = new ArrayList<>();
    if (under(directory.path(), "").equals(directory.path() + "/")
        || RequestOptions.valueOf(options, "chdir") != null) {
      return anchored;
    }
    for (String stream : List.of("input", "output", "error")) {
      String pattern = RequestOptions.valueOf(options, stream);
      if (pattern == null && stream.equals("output")) {
        pattern =
            RequestOptions.valueOf(options, "array") == null ? "slurm-%j.out" : "slurm-%A_%a.out";
      }
      if (pattern != null && !pattern.startsWith("/") && !pattern.equalsIgnoreCase("none")) {
        anchored.add(new SbatchOption(stream, under(directory.path(), pattern)));
      }
    }
    return anchored;
  }

  /** A backslash anywhere turns every replacement off, and must itself be doubled. */
  private static String under(String directory, String pattern) {
    if (!directory.contains("\\")) {
      return directory.replace("%", "%%") + "/" + pattern;
    }
    if (pattern.contains("%")) {
      throw new InvalidJob(
          "Slurm cannot fill in "
              + pattern
              + " under a path that holds a backslash; change the SlurmCluster's spec.stateDir");
    }
    return directory.replace("\\", "\\\\") + "/" + pattern;
  }
}
