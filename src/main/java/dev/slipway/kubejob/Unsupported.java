package dev.slipway.kubejob;

import java.util.Collection;

/** A Job that cannot run on Slurm as it is written. The message names each field. */
final class Unsupported extends IllegalArgumentException {
  static final String REASON = "Unsupported";

  private static final long serialVersionUID = 1L;

  Unsupported(String field, String why) {
    super(field + ": " + why);
  }

  Unsupported(Collection<String> causes) {
    super(String.join(". ", causes));
  }
}
