package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** The job over whose outputs another runs. */
public record Predecessor(
    @JsonPropertyDescription("A SlurmJob of this namespace, which ran in its own copy of a source.")
        @Required
        @Size(max = 253)
        @Pattern(Reference.NAME)
        String name) {}
