package dev.slipway.attempt;

import dev.slipway.slurm.ControllerError;
import dev.slipway.slurm.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Slurm, srun and {@code setup} have written to the job's log since the attempt began. */
public record JobLog(String text) {
  /** srun follows an error with a line or two of advice. */
  private static final int REFUSAL_LINES = 3;

  private static final Pattern NODE_FAILURE =
      Pattern.compile("srun: error: Node failure on (\\S+)");
  private static final Pattern LAUNCH_FAILURE =
      Pattern.compile(
          "srun: error: Task launch for \\S+ failed on node (\\S+): (.*)|srun: error: task ([0-9]{1,9}) launch failed: (.*)");

  /**
   * What slurmd says when the fault is its own. Other refusals, such as of a binding, are the
   * job's.
   */
  private static final Pattern NODE_ERROR =
      Pattern.compile(
          "(?i)credential|prolog failed|No route to host|timed out|find an address|interconnect|could not connect IO");

  /** A node that did not start its tasks, or else one of those tasks, and Slurm's words for why. */
  record LaunchFailure(@Nullable String node, int task, String why) {}

  /** Why srun gave up before it had a step. */
  enum SrunRefusal {
    CONTROLLER_AWAY,
    /** The controller has crashed, and forgotten that it started the job. */
    JOB_PENDING,
    /** The controller has crashed, and forgotten the job or given its id to another user's. */
    JOB_FORGOTTEN
  }

  /** Time limit, preemption, requeue and scancel are all SIGTERM, but Slurm says which. */
  @Nullable Cause notice() {
    if (text.contains("DUE TO TIME LIMIT")) {
      return Cause.TimeLimit;
    }
    if (text.contains("DUE TO PREEMPTION")) {
      return Cause.Preempted;
    }
    if (text.contains("DUE TO NODE FAILURE") || text.contains("Node failure on")) {
      return Cause.NodeFailure;
    }
    if (text.contains("DUE TO JOB REQUEUE")) {
      return Cause.Requeued;
    }
    int job = text.indexOf("*** JOB ");
    return job >= 0 && text.indexOf(" CANCELLED AT ", job) >= 0 ? Cause.Cancelled : null;
  }

  boolean requeued() {
    return notice() == Cause.Requeued;
  }

  /** The nodes that Slurm has given up. */
  List<String> failedNodes() {
    List<String> nodes = new ArrayList<>();
    for (Matcher notice = NODE_FAILURE.matcher(text); notice.find(); ) {
      nodes.addAll(HostList.orNone(notice.group(1)));
    }
    return nodes;
  }

  /** Under cgroup v2 Slurm marks only the step, so the job's own state never says it. */
  boolean outOfMemory() {
    return text.contains(" oom_kill event") || text.contains(" oom-kill event");
  }

  /** Whether srun has begun to kill its tasks. */
  public boolean stepIsEnding() {
    return text.contains("Terminating StepId");
  }

  /** Whether srun gave up on a node that never answered. */
  boolean stepTimedOut() {
    return text.contains("Timed out waiting for job step");
  }

  /**
   * The first node that srun could not reach, or that refused the step for no fault of the job's. A
   * node that has just come back may revoke a requeued job's new credential along with the old.
   */
  @Nullable LaunchFailure launchFailure() {
    for (Matcher error = LAUNCH_FAILURE.matcher(text); error.find(); ) {
      String node = error.group(1);
      String why = error.group(node != null ? 2 : 4);
      if (NODE_ERROR.matcher(why).find() || ControllerError.in(why) != null) {
        return new LaunchFailure(node, node != null ? -1 : Integer.parseInt(error.group(3)), why);
      }
    }
    return null;
  }

  /** These are Slurm's words for it, where a step asks for no memory of its own. */
  public boolean namesANodeThatIsNotUp() {
    return text.contains("Memory required by task is not available");
  }

  /** Whether srun gave up for want of the controller. */
  public boolean lacksController() {
    return refusal() == SrunRefusal.CONTROLLER_AWAY;
  }

  /** What the latest srun's last words say. A line of the batch script's ends an earlier one's. */
  @Nullable SrunRefusal refusal() {
    String[] lines = text.stripTrailing().split("\n", -1);
    for (int i = lines.length - 1; i >= Math.max(0, lines.length - REFUSAL_LINES); i--) {
      if (lines[i].startsWith("slipway: ")) {
        return null;
      }
      SrunRefusal refusal = lines[i].contains("srun: ") ? refusalIn(lines[i]) : null;
      if (refusal != null) {
        return refusal;
      }
    }
    return null;
  }

  private static @Nullable SrunRefusal refusalIn(String line) {
    boolean confirming = line.contains("Unable to confirm allocation");
    if (confirming || line.contains("Unable to create step")) {
      if (line.contains("Job is pending")) {
        return SrunRefusal.JOB_PENDING;
      }
      if (line.contains("Invalid job id") || (confirming && line.contains("permission denied"))) {
        return SrunRefusal.JOB_FORGOTTEN;
      }
    }
    // A node that srun cannot reach is told of in the same words as the controller.
    boolean ofNode = line.contains("Task launch") || line.contains("Application launch");
    return !ofNode && ControllerError.in(line) != null ? SrunRefusal.CONTROLLER_AWAY : null;
  }
}
