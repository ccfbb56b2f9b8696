package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** Makes a job keep its allocation for other jobs. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Reserve(
    @JsonPropertyDescription("It ends when no job has run in it for so long. The default is 600.")
        @Min(1)
        @Max(31_536_000)
        @Nullable Integer idleSeconds) {
  public int mostIdleSeconds() {
    return requireNonNullElse(idleSeconds, 600);
  }
}
