package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a workload runs again. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Restart(
    @JsonPropertyDescription("The causes for which the job is requeued.")
        @Required
        @Size(min = 1, max = 4)
        List<Cause> when,
    @JsonPropertyDescription(
            "The most restarts. The default is 6. Suspending, and a requeue by hand, do not count.")
        @Min(0)
        @Max(10000)
        @Nullable Integer limit) {

  public int most() {
    return requireNonNullElse(limit, 6);
  }

  /** Why an attempt ended early. */
  public enum Cause {
    TimeLimit,
    Preempted,
    NodeFailure,
    Error
  }
}
