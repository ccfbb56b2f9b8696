package dev.slipway.attempt;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the job's program has found out about the job's nodes.
 *
 * @param allocation as Slurm first gave it
 * @param used those that the attempt runs on
 * @param tasksPerNode for each of those, if tasks are laid out in blocks; else nothing
 * @param checks the exit code of {@code nodeCheck} on each node that answered
 * @param survey for each node that answered after the attempt, 0 if nothing of the workload is left
 *     there; null until they have been asked
 * @param surveySeconds how long the survey took, rounded either way
 * @param excludable whether Slurm could schedule the job without its suspect nodes; null until it
 *     has been asked
 */
public record NodeReports(
    List<String> allocation,
    List<String> used,
    List<Integer> tasksPerNode,
    Map<String, Integer> checks,
    @Nullable Map<String, Integer> survey,
    int surveySeconds,
    @Nullable Boolean excludable) {
  private static final int CANNOT_RUN = 126;
  private static final int NOT_FOUND = 127;
  private static final int TIMED_OUT = 124;

  @Nullable String ofTask(int task) {
    int before = 0;
    for (int i = 0; i < tasksPerNode.size(); i++) {
      before += tasksPerNode.get(i);
      if (task < before) {
        return used.get(i);
      }
    }
    return null;
  }

  /** Those of the attempt that were asked and did not answer, while others did. */
  List<String> silent() {
    Set<String> silent = new LinkedHashSet<>();
    for (String node : used) {
      if (lacks(checks, node) || (survey != null && lacks(survey, node))) {
        silent.add(node);
      }
    }
    return List.copyOf(silent);
  }

  private static boolean lacks(Map<String, Integer> answers, String node) {
    return !answers.isEmpty() && !answers.containsKey(node);
  }

  List<String> unfit() {
    List<String> unfit = new ArrayList<>();
    for (String node : used) {
      if (checks.getOrDefault(node, 0) != 0) {
        unfit.add(node);
      }
    }
    return unfit;
  }

  /** The exit code by which a check has shown that its command, and no node, is at fault. */
  @Nullable Integer brokenCheck() {
    for (int code : checks.values()) {
      if (code == CANNOT_RUN || code == NOT_FOUND) {
        return code;
      }
    }
    return null;
  }

  String checkResult(String node) {
    int code = checks.getOrDefault(node, 0);
    return code == TIMED_OUT ? "timed out" : "exited with code " + code;
  }

  /** Those that another attempt could use now: none while a process of this one will not die. */
  List<String> usable() {
    List<String> usable = new ArrayList<>();
    for (String node : allocation) {
      Integer left = survey == null ? null : survey.get(node);
      if (left != null && left != 0) {
        return List.of();
      }
      if (left != null && checks.getOrDefault(node, 0) == 0) {
        usable.add(node);
      }
    }
    return usable;
  }
}
