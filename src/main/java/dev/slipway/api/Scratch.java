package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A directory that the tasks of one node share for one attempt. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Scratch(
    @JsonPropertyDescription("The absolute path in the container.")
        @Required
        @Size(max = 4096)
        @Pattern("^/")
        String mountPath,
    @JsonPropertyDescription("If true, it is in the node's memory, and not on its temporary disk.")
        @Nullable Boolean memory,
    @JsonPropertyDescription("Those with one name are one directory.")
        @Size(max = 63)
        @Pattern("^[a-z0-9-]+$")
        @Nullable String name,
    @JsonPropertyDescription("A folder in it, to show in place of the whole.")
        @Size(min = 1, max = 4096)
        @Nullable String subPath) {}
