package dev.slipway.kubejob;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicy;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicyOnExitCodesRequirement;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicyRule;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Job's limits on failures and its podFailurePolicy, as a SlurmJob's {@code restart}. */
record FailureRules(BatchJob job) {
  /** The most that a SlurmJob's restart.limit may be. */
  private static final int MOST_RESTARTS = 10_000;

  private static final List<String> DISRUPTIONS = List.of("NodeFailure", "Preempted");
  private static final String FIELD = "podFailurePolicy";

  void addTo(ObjectNode spec, Section root) {
    root.ignore("backoffLimit", "maxFailedIndexes", FIELD);
    refuseWhatCannotBeKept(root);
    int limit =
        Math.min(job.backoffLimit(), root.take("backoffLimitPerIndex").asInt(MOST_RESTARTS));
    String onDisruption = onDisruption();
    if (limit == 0 && !onDisruption.equals("Ignore")) {
      return;
    }
    ObjectNode restart = spec.putObject("restart").put("limit", Math.min(limit, MOST_RESTARTS));
    ArrayNode when = restart.putArray("when").add("Error");
    if (!onDisruption.startsWith("Fail")) {
      DISRUPTIONS.forEach(when::add);
    }
    // A Pod that outlasts its own deadline is retried. A partition's limit would be met again.
    if (job.pod().getActiveDeadlineSeconds() != null) {
      when.add("TimeLimit");
    }
    if (onDisruption.equals("Ignore")) {
      DISRUPTIONS.forEach(restart.putArray("uncounted")::add);
    }
    exitCodes("Fail").forEach(code -> restart.withArray("neverOnExitCodes").add(code));
  }

  /** Whether the run has met with what a FailJob rule names. */
  boolean failJob(SlurmJobStatus run, int failures) {
    Set<Integer> codes = exitCodes("FailJob");
    if (run.array() != null) {
      // Status has no element's exit code, but only a rule stops one short of the limit.
      return run.array().failed() != null
          && failures <= job.backoffLimit()
          && ((!codes.isEmpty() && run.failure() != null) || onDisruption().equals("FailJob"));
    }
    Cause cause = run.outcome() == Phase.Failed ? Cause.named(run.reason()) : null;
    return cause != null
        && (cause.isCrash()
            ? run.exitCode() != null && codes.contains(run.exitCode())
            : DISRUPTIONS.contains(cause.name()) && onDisruption().equals("FailJob"));
  }

  private void refuseWhatCannotBeKept(Section root) {
    if (!exitCodes("Ignore").isEmpty()) {
      root.refuse(FIELD, "Ignore is for DisruptionTarget; an exit code always counts");
    }
    if (job.limitsEachIndex() && rules().anyMatch(rule -> rule.getAction().equals("FailJob"))) {
      root.refuse(
          FIELD, "with backoffLimitPerIndex, use FailIndex and maxFailedIndexes for FailJob");
    }
    if (!job.pod().getInitContainers().isEmpty()
        && rules()
            .anyMatch(
                rule ->
                    rule.getOnExitCodes() != null
                        && rule.getOnExitCodes().getContainerName() != null)) {
      root.refuse(
          FIELD, "an init container's exit code counts as the Job's own; remove containerName");
    }
  }

  /** The codes whose first rule has an action that begins so. */
  private Set<Integer> exitCodes(String action) {
    return IntStream.rangeClosed(1, 255)
        .filter(code -> action(rule -> matches(rule.getOnExitCodes(), code)).startsWith(action))
        .boxed()
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static boolean matches(@Nullable PodFailurePolicyOnExitCodesRequirement codes, int code) {
    return codes != null && codes.getValues().contains(code) == codes.getOperator().equals("In");
  }

  private String onDisruption() {
    return action(
        rule ->
            rule.getOnPodConditions().stream()
                .anyMatch(
                    condition ->
                        condition.getType().equals("DisruptionTarget")
                            && requireNonNullElse(condition.getStatus(), "True").equals("True")));
  }

  private String action(Predicate<PodFailurePolicyRule> applies) {
    return rules().filter(applies).findFirst().map(PodFailurePolicyRule::getAction).orElse("Count");
  }

  private Stream<PodFailurePolicyRule> rules() {
    PodFailurePolicy policy = job.object().getSpec().getPodFailurePolicy();
    return policy == null ? Stream.empty() : policy.getRules().stream();
  }
}
