package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** One key of a ConfigMap or Secret of the job's namespace. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record KeyReference(
    @JsonPropertyDescription("The object's name.")
        @Required
        @Size(max = 253)
        @Pattern(Reference.NAME)
        String name,
    @JsonPropertyDescription("The key.") @Required @Size(min = 1, max = 253) String key,
    @JsonPropertyDescription("If true, the job does not wait for a missing object or key.")
        @Nullable Boolean optional) {}
