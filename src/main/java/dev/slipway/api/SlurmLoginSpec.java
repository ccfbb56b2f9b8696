package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** Whose account it is, and how the operator gets into it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record SlurmLoginSpec(
    @JsonPropertyDescription("The Unix account.")
        @Required
        @Pattern("^[A-Za-z0-9_][A-Za-z0-9_.@-]*$")
        @Size(max = 64)
        String user,
    @JsonPropertyDescription(
            "With Key the operator makes one. With Interactive it holds a session that kubectl slurm login opens.")
        @Required
        Authentication authentication,
    @JsonPropertyDescription("Any change has the key replaced.") @Nullable Integer rotation) {

  /** How the operator gets in. */
  public enum Authentication {
    Key,
    Interactive
  }
}
