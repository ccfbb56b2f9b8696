package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The signal on which a workload saves its state. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Checkpoint(
    @JsonPropertyDescription(
            "USR2, USR1, TERM, INT or HUP. The default is USR2, or USR1 for a task that handles only that one. NCCL catches USR1.")
        @Pattern("(?i)^(SIG)?(USR1|USR2|TERM|INT|HUP)$")
        @Nullable String signal,
    @JsonPropertyDescription(
            "Seconds before the time limit. The default is 60; Slurm may send it up to a minute earlier.")
        @Min(0)
        @Max(65535)
        @Nullable Integer beforeSeconds) {

  /** The name as kill takes it: in capitals, without SIG. */
  public String signalName() {
    return requireNonNullElse(signal, "USR2").toUpperCase(Locale.ROOT).replace("SIG", "");
  }

  public int leadSeconds() {
    return requireNonNullElse(beforeSeconds, 60);
  }
}
