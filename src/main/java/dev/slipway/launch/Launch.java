package dev.slipway.launch;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a launch file asks of the init. Text is held as bytes, one to a char.
 *
 * @param command what every task runs; empty where there are roles
 * @param options the binding and coordinator fields, under the names of the init's options
 * @param checkpointSignal a signal's name
 * @param otherSignal what a task gets in its place if it handles only this one
 * @param beforeSeconds how long before the time limit that signal comes; 0 if it does not
 * @param inPlace whether another attempt may follow in the same allocation
 * @param kept whether the allocation is another job's
 * @param serves whether the job is a replica of a SlurmService
 */
public record Launch(
    List<String> command,
    List<Role> roles,
    @Nullable String completesWith,
    Map<String, String> options,
    @Nullable Service service,
    @Nullable String outputDirectory,
    boolean scratch,
    int graceSeconds,
    @Nullable String checkpointSignal,
    @Nullable String otherSignal,
    int beforeSeconds,
    @Nullable Watchdog watchdog,
    boolean inPlace,
    boolean kept,
    boolean serves) {

  public static final int DEFAULT_GRACE_SECONDS = 30;

  /** Slurm may warn of a time limit a minute early, and looks for overdue jobs every 30 s. */
  private static final int TIME_LIMIT_SLACK_SECONDS = 90;

  /** One command and nothing else. */
  public static Launch of(List<String> command) {
    return new Launch(
        command,
        List.of(),
        null,
        Map.of(),
        null,
        null,
        false,
        DEFAULT_GRACE_SECONDS,
        null,
        null,
        0,
        null,
        false,
        false,
        false);
  }

  /** How long the workload may take to save after the checkpoint signal. */
  public int savingSeconds() {
    return Math.max(graceSeconds, beforeSeconds);
  }

  /**
   * How long the checkpoint signal foretells the task's end. A task that outlives this was only
   * asked to save, and must be asked again before it is stopped.
   */
  public int warningSeconds() {
    return savingSeconds() + (beforeSeconds > 0 ? TIME_LIMIT_SLACK_SECONDS : 0);
  }

  /** Whether each task's supervisor must know what becomes of the others. */
  public boolean needsLifeline() {
    return service != null || completesWith != null || watchdog != null || inPlace;
  }

  /**
   * When silence is a hang.
   *
   * @param pattern empty where any output counts
   */
  public record Watchdog(
      int silenceSeconds, int startSeconds, String pattern, List<String> diagnose) {}

  /** A program, and the tasks that run it. */
  public record Role(String name, Placement placement, List<String> command) {}

  /** Which tasks a role fits. */
  public enum Placement {
    FIRST,
    FIRST_ON_NODE,
    REST
  }

  /** A program that runs beside rank 0. */
  public record Service(List<String> command, @Nullable Announce announce) {}

  /** How a service says where it listens. */
  public record Announce(String fdVariable, Format format) {}

  /** The bytes of an announcement. */
  public enum Format {
    PORT_THEN_HOST,
    HOST_COLON_PORT
  }
}
