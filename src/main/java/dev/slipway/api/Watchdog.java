package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a silent job counts as hung. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Watchdog(
    @JsonPropertyDescription("No output from any task for so many seconds is a hang.")
        @Required
        @Min(1)
        @Max(86400)
        int silenceSeconds,
    @JsonPropertyDescription(
            "Takes the place of silenceSeconds from the tasks' start to the first output. The default is silenceSeconds.")
        @Min(1)
        @Max(86400)
        @Nullable Integer startSeconds,
    @JsonPropertyDescription(
            "An RE2 regular expression. Only lines that hold a match, and end in LF or CR, then count as output.")
        @Size(min = 1, max = 1024)
        @Nullable String pattern,
    @JsonPropertyDescription(
            "A command to run in each task's container before a hung attempt is stopped. $(SLIPWAY_PID) is the process to look at.")
        @Size(min = 1)
        List<String> diagnose) {
  public Watchdog {
    diagnose = Lists.orEmpty(diagnose);
  }
}
