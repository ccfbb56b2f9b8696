package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a workload runs again. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "!has(self.spareNodes) || self.spareNodes == 0 || (has(self.inPlace) && self.inPlace)",
    fieldPath = ".spareNodes",
    message = "spareNodes needs inPlace: true")
public record Restart(
    @JsonPropertyDescription(
            "The causes for which the workload runs again. An empty list means never, also for a script that Slurm would requeue.")
        @Required
        @Size(max = 5)
        @JsonInclude(JsonInclude.Include.ALWAYS)
        List<Cause> when,
    @JsonPropertyDescription(
            "The most restarts for those causes, in place or requeued. The default is 6. Suspending, and a requeue by hand, do not count.")
        @Min(0)
        @Max(10000)
        @Nullable Integer limit,
    @JsonPropertyDescription("Exit codes after which an Error is final.") @Size(max = 255)
        List<Integer> neverOnExitCodes,
    @JsonPropertyDescription(
            "After Error, Hung or NodeFailure, starts the tasks again inside the allocation, with no queue.")
        @Nullable Boolean inPlace,
    @JsonPropertyDescription(
            "Nodes that are allocated beside nodes, and idle until a dead or suspect one gives way. Needs inPlace.")
        @Min(0)
        @Max(10000)
        @Nullable Integer spareNodes,
    @JsonPropertyDescription(
            "Requeues the job without nodes that died, failed nodeCheck, or had the first failure of two attempts in a row.")
        @Nullable Boolean excludeSuspectNodes,
    @JsonPropertyDescription("Those causes in when that do not count against limit.") @Size(max = 5)
        List<Cause> uncounted) {

  public Restart {
    neverOnExitCodes = Lists.orEmpty(neverOnExitCodes);
    uncounted = Lists.orEmpty(uncounted);
  }

  public boolean keepsAllocation() {
    return Boolean.TRUE.equals(inPlace);
  }

  public int spares() {
    return requireNonNullElse(spareNodes, 0);
  }

  public boolean excludesSuspects() {
    return Boolean.TRUE.equals(excludeSuspectNodes);
  }

  public int most() {
    return requireNonNullElse(limit, 6);
  }

  /** Why an attempt ended early. */
  public enum Cause {
    TimeLimit,
    Preempted,
    NodeFailure,
    Error,
    Hung
  }
}
