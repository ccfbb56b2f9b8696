package dev.slipway.slurm;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a call of sbatch came to. */
public sealed interface SbatchAnswer {

  /** How long sbatch is given. */
  Duration TIMEOUT = Duration.ofSeconds(30);

  /** After this long, a call whose answer was lost can no longer add a job to the queue. */
  Duration SETTLED = TIMEOUT.plusSeconds(15);

  /** Slurm has the job. */
  record Accepted(String jobId) implements SbatchAnswer {}

  /** Slurm will never take the job as it is. */
  record Refused(String why) implements SbatchAnswer {}

  /**
   * Slurm certainly does not have the job, and may take it later.
   *
   * @param anyJob whether any other job would get the same answer
   */
  record NotNow(String why, boolean anyJob) implements SbatchAnswer {}

  /** Slurm may or may not have the job. */
  record Unknown(String why) implements SbatchAnswer {}

  /** Whether the call may have added a job to the queue. */
  default boolean mayHaveLanded() {
    return this instanceof Accepted || this instanceof Unknown;
  }

  /**
   * Reads what {@code timeout sbatch --parsable} printed on both streams.
   *
   * @param exitCode null if nobody saw the call end
   */
  static SbatchAnswer of(@Nullable Integer exitCode, String output) {
    if (exitCode == null) {
      return new Unknown("sbatch has not answered");
    }
    Optional<String> jobId =
        output.lines().filter(line -> line.matches("[0-9]+(;\\S*)?")).reduce((first, last) -> last);
    if (exitCode == 0) {
      return jobId
          .<SbatchAnswer>map(line -> new Accepted(line.replaceAll(";.*", "")))
          .orElse(new Unknown("sbatch printed no job id"));
    }
    String words =
        output
            .lines()
            .map(line -> line.replaceFirst("^sbatch: (error: )?", "").strip())
            .filter(line -> !line.isEmpty())
            .collect(joining("; "));
    if (exitCode == 124 || (exitCode > 128 && exitCode < 255)) {
      return new Unknown("sbatch was stopped before it answered");
    }
    ControllerError passing = ControllerError.in(words);
    if (passing == ControllerError.UNANSWERED) {
      return new Unknown(words);
    }
    // A partition's state, or a limit of one account or quality of service among several.
    if (ControllerError.mentions(
        words, List.of("inactive or drain", "MaxSubmitJob", "GrpSubmitJob"))) {
      return new NotNow(words, false);
    }
    boolean closedToAll =
        passing != null
            || exitCode == 126
            || exitCode == 127
            || ControllerError.mentions(
                words,
                List.of(
                    "Unable to create job record",
                    "submissions disabled",
                    "I/O error writing script"));
    return closedToAll
        ? new NotNow(words, true)
        : new Refused(words.isEmpty() ? "sbatch exited with " + exitCode : words);
  }
}
