package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.run.JobDirectory;
import dev.slipway.slurm.SbatchOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Slurm opens a job's output before anything of the job runs, and before 23.02 fails in silence if
 * its directory is missing. So the login node makes these just before it calls sbatch.
 *
 * @param paths from where sbatch is called; ${USER} is left for the login node to fill in
 * @param warnings for those that cannot be known by then
 */
record MissingDirectories(Set<String> paths, List<String> warnings) {
  private static final Pattern REPLACEMENT = Pattern.compile("%[0-9]*(.)");

  /** One that sbatch takes as typed, where its author meant it to expand. */
  private static final Pattern SLIP = Pattern.compile("(?s)~.*|.*[$\\\\].*");

  static MissingDirectories forOutput(List<SbatchOption> options, JobDirectory own) {
    Set<String> paths = new LinkedHashSet<>();
    List<String> warnings = new ArrayList<>();
    String chdir = RequestOptions.valueOf(options, "chdir");
    for (String stream : List.of("output", "error")) {
      String pattern = requireNonNullElse(RequestOptions.valueOf(options, stream), "");
      String directory = pattern.substring(0, Math.max(0, pattern.lastIndexOf('/')));
      if (directory.isEmpty() || SLIP.matcher(directory).matches()) {
        continue;
      }
      String name = requireNonNullElse(RequestOptions.valueOf(options, "job-name"), "");
      List<String> unknown = new ArrayList<>();
      String path =
          REPLACEMENT
              .matcher(directory)
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          switch (found.group(1)) {
                            case "%" -> "%";
                            case "x" -> name;
                            case "u" -> "${USER}";
                            default -> {
                              unknown.add(found.group());
                              yield "";
                            }
                          }));
      if (!unknown.isEmpty()) {
        warnings.add(
            "--%s=%s: a directory named after %s cannot be made before the job exists, and Slurm before 23.02 fails the job without it: keep %3$s to the file's name"
                .formatted(stream, pattern, unknown.get(0)));
      } else if (!path.equals(own.records()) && !path.equals(own.path())) {
        paths.add(chdir == null || path.startsWith("/") ? path : chdir + "/" + path);
      }
    }
    return new MissingDirectories(paths, warnings);
  }

  /**
   * Whether a script's setup may be meant to make its working directory, which would be too late.
   * Without this sign a missing one is more likely a mistake, and is refused.
   */
  static boolean madeBy(String setup) {
    return Pattern.compile("\\bmkdir\\b").matcher(setup).find();
  }
}
