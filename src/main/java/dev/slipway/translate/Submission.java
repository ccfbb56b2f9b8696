package dev.slipway.translate;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is sent to the cluster for one job.
 *
 * @param options sbatch's options, before the script's path
 * @param batch the script that sbatch is given
 * @param records for the run's records directory, by name
 * @param secrets for its secrets directory
 * @param adjustments what the site changed
 * @param lostSetup the one of those that keeps the job's own setup from running, if any does
 * @param warnings what was fixed in a script, or looks like a slip
 */
public record Submission(
    List<String> options,
    String batch,
    Map<String, byte[]> records,
    Map<String, byte[]> secrets,
    List<String> adjustments,
    @Nullable String lostSetup,
    List<String> warnings) {

  /** The record that has the login node make a script's working directory if it is missing. */
  public static final String MAKE_SUBMIT_DIR = "make-submit-dir";
}
