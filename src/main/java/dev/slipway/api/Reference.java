package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A ConfigMap or Secret of the job's namespace. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Reference(
    @JsonPropertyDescription("The object's name.") @Required @Size(max = 253) @Pattern(NAME)
        String name,
    @JsonPropertyDescription("If true, the job does not wait for a missing object.")
        @Nullable Boolean optional) {

  static final String NAME = "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$";
}
