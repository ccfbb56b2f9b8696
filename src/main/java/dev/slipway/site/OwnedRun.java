package dev.slipway.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.run.JobDirectory;

/**
 * A run, and the object that it was staged for.
 *
 * @param name the object's, in the directory's namespace
 * @param orphaned whether the run has been found without that object before
 */
public record OwnedRun(JobDirectory directory, String name, boolean orphaned) {
  /** The record that names a run's owner. */
  public static final String RECORD = "owner";

  /** The gate finds an owner's runs by the first two lines. */
  public static byte[] record(String owner, String name, String specDigest) {
    return ("installation=" + owner + "\nname=" + name + "\nspec=" + specDigest + "\n")
        .getBytes(UTF_8);
  }
}
