package dev.slipway.attempt;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.AttemptEvent.TasksEnd;
import dev.slipway.attempt.TaskReports.Failure;
import dev.slipway.slurm.HostRanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What is to be recorded of the tasks' end, once the nodes and the watchdog have had their say.
 *
 * @param hopeless whether no attempt may follow, whatever {@code restart} says
 */
record Diagnosis(
    Cause cause, @Nullable Integer exitCode, Failure failure, Blame blame, boolean hopeless) {
  /** A task that fails because its peer's node has died is not the cause. */
  static Diagnosis of(Cause cause, TasksEnd end) {
    NodeReports nodes = end.nodes();
    Failure failure = requireNonNullElse(end.tasks().failure(), Failure.UNKNOWN);
    int code = requireNonNullElse(failure.exitCode(), end.exitCode());
    if (!cause.isFailure()) {
      return new Diagnosis(cause, code, failure, Blame.NONE, false);
    }
    if (cause == Cause.Error && code == 0) {
      failure = Failure.neverStarted(null);
      return new Diagnosis(cause, failure.exitCode(), failure, Blame.NONE, false);
    }
    Integer broken = nodes.brokenCheck();
    if (broken != null) {
      String why = "nodeCheck.command cannot be run, or was not found";
      return new Diagnosis(
          Cause.Error, broken, new Failure(broken, null, null, null, why), Blame.NONE, true);
    }
    Set<String> dead = new TreeSet<>(nodes.silent());
    dead.addAll(end.log().failedNodes());
    List<String> unfit = nodes.unfit();
    if (!dead.isEmpty() || !unfit.isEmpty()) {
      String node = unfit.isEmpty() ? dead.iterator().next() : unfit.get(0);
      String why =
          unfit.isEmpty()
              ? HostRanges.of(dead) + " stopped answering"
              : "nodeCheck " + nodes.checkResult(node) + " on " + HostRanges.of(unfit);
      return new Diagnosis(
          Cause.NodeFailure,
          code,
          new Failure(code, null, node, null, why),
          new Blame(null, List.copyOf(dead), unfit),
          false);
    }
    JobLog.LaunchFailure launch = end.log().launchFailure();
    if (cause == Cause.NodeFailure && launch != null) {
      String node = launch.node() != null ? launch.node() : nodes.ofTask(launch.task());
      String where = node != null ? "the tasks on " + node : "task " + launch.task();
      String why = "Slurm could not start " + where + ": " + launch.why();
      failure = new Failure(code, null, node, null, why);
    }
    if (cause == Cause.NodeFailure && end.tasks().cutOff()) {
      failure = new Failure(code, null, null, null, "its tasks lost contact with each other");
    }
    Hang hang = end.tasks().hang();
    if (cause == Cause.Hung && hang != null) {
      failure = hang.asFailure();
    }
    if (cause == Cause.Error && end.tasks().silent()) {
      failure = new Failure(null, null, null, null, ContainerErrors.in(end.log()));
    }
    // With no rank, it is of `setup`, the service or the container, which run where they must.
    Blame blame = new Blame(failure.rank() == null ? null : failure.node(), List.of(), List.of());
    return new Diagnosis(
        cause, cause == Cause.Hung ? null : Integer.valueOf(code), failure, blame, false);
  }

  Ending ending(String attempt, TasksEnd end) {
    Hang hang = end.tasks().hang();
    return new Ending(
            attempt, cause, exitCode, failure, cause == Cause.Succeeded ? null : end.diskError())
        .with("dead", blame.dead().isEmpty() ? null : HostRanges.of(blame.dead()))
        .with("unfit", blame.unfit().isEmpty() ? null : HostRanges.of(blame.unfit()))
        .with("silentSeconds", hang == null ? null : String.valueOf(hang.silentSeconds()));
  }

  /** The attempts up to this one, as the next will read them. */
  List<AttemptHistory.Entry> addedTo(AttemptHistory history) {
    AttemptHistory.Entry current = history.current();
    List<AttemptHistory.Entry> attempts = new ArrayList<>(history.earlier());
    attempts.add(
        new AttemptHistory.Entry(
            history.name(),
            cause,
            exitCode,
            false,
            false,
            current == null ? 0 : current.seconds(),
            0L,
            blame));
    return attempts;
  }
}
