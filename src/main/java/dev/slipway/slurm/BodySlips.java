package dev.slipway.slurm;

import java.util.Optional;
import java.util.regex.Pattern;

/** Commands of a script that work under sbatch, and go wrong in silence under an operator. */
final class BodySlips {
  private static final String BEFORE_A_COMMAND =
      "^|[;&|(`{]|\\b(then|do|else|if|until|while|exec|eval|xargs|nohup|command|time|trap)\\s|\\bssh\\s+\\S+\\s";
  private static final Pattern CALLS_SBATCH =
      Pattern.compile(
          "(" + BEFORE_A_COMMAND + ")\\s*+\\[?[\"']?([\\w/]{0,200}/)?sbatch([\\s\"';)`]|$)");

  private static final Pattern READS_COMMAND =
      Pattern.compile("\\bscontrol\\b.{0,200}\\bCommand\\b|\\bsqueue\\b.{0,200}%o\\b");

  private BodySlips() {}

  /** The slip in a line that is no comment. */
  static Optional<String> in(String line) {
    String code = line.replaceFirst("\\s#\\s.*", "");
    if (code.contains("sbatch") && CALLS_SBATCH.matcher(code).find()) {
      return Optional.of(
          "a job that this call of sbatch submits is no SlurmJob, so nothing shows or cancels it: to go on"
              + " after the time limit use \"scontrol requeue $SLURM_JOB_ID\", and for a next step dependsOn");
    }
    if (READS_COMMAND.matcher(code).find()) {
      return Optional.of(
          "Slurm's Command= is Slipway's wrapper, which is not in your folder: set workingDir (submit -D)"
              + " and use $SLURM_SUBMIT_DIR");
    }
    return Optional.empty();
  }
}
