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

/** A test of each node before each attempt. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeCheck(
    @JsonPropertyDescription(
            "Runs on each node, outside the container. Any exit code but 0 makes the node suspect; 126 and 127 fail the job and blame no node.")
        @Required
        @Size(min = 1)
        List<String> command,
    @JsonPropertyDescription("A check that takes longer has failed. The default is 60.")
        @Min(1)
        @Max(86400)
        @Nullable Integer timeoutSeconds) {

  public int seconds() {
    return requireNonNullElse(timeoutSeconds, 60);
  }
}
