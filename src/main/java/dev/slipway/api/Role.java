package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;

/** A program for some of a job's tasks. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Role(
    @JsonPropertyDescription("The role's name, which its tasks get as ROLE_NAME.")
        @Required
        @Size(max = 63)
        @Pattern("^[A-Za-z0-9][-_A-Za-z0-9]*$")
        String name,
    @JsonPropertyDescription(
            "Which tasks fit: First is rank 0, FirstOnNode the first task on each node, Rest any task.")
        @Required
        Placement placement,
    @JsonPropertyDescription("The role's program and its arguments.") @Required @Size(min = 1)
        List<String> command,
    @JsonPropertyDescription("More arguments.") List<String> args) {

  public Role {
    args = Lists.orEmpty(args);
  }

  /** Which tasks a role fits. */
  public enum Placement {
    First,
    FirstOnNode,
    Rest
  }
}
