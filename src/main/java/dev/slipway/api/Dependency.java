package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** Another job that must end first. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Dependency(
    @JsonPropertyDescription("The other SlurmJob. It may be applied later.")
        @Required
        @Size(max = 253)
        @Pattern(Reference.NAME)
        String name,
    @JsonPropertyDescription(
            "How it must end: Succeeded (the default), Failed, or Finished for either.")
        @Nullable State state,
    @JsonPropertyDescription(
            "A variable that is set to the other job's working directory, which a container then has mounted.")
        @Size(max = 253)
        @Pattern("^[A-Za-z_][A-Za-z0-9_]*$")
        @Nullable String directoryVariable) {

  public State wanted() {
    return requireNonNullElse(state, State.Succeeded);
  }

  /** How the other job must end. */
  public enum State {
    Succeeded,
    Failed,
    Finished
  }
}
