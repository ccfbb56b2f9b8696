package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;

/** An environment or a binary that is made once, and shared by later jobs. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Build(
    @JsonPropertyDescription(
            "Shell that fills the folder $SLIPWAY_BUILD. It runs after setup, in the job's image if there is one, and stops at the first command that fails.")
        @Required
        @Size(min = 1, max = 65536)
        String script,
    @JsonPropertyDescription(
            "Globs in the source. The script runs in a folder that holds their matches and nothing else.")
        @Size(max = 256)
        List<String> inputs,
    @JsonPropertyDescription("Variables for the script, as in env. The job's own do not reach it.")
        @Size(max = 256)
        List<Variable> env) {

  public Build {
    inputs = Lists.orEmpty(inputs);
    env = Lists.orEmpty(env);
  }
}
