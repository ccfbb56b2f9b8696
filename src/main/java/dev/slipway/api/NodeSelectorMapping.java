package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** What a label of Kubernetes' nodes is on Slurm. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeSelectorMapping(
    @JsonPropertyDescription("The label's key.") @Required @Size(min = 1, max = 317) String label,
    @JsonPropertyDescription("Its value.") @Required @Size(max = 63) String value,
    @JsonPropertyDescription("The type of the GPUs, for a Job that asks for any.")
        @Size(min = 1, max = 256)
        @Nullable String gpuType,
    @JsonPropertyDescription("The partition.") @Size(min = 1, max = 1024)
        @Nullable String partition,
    @JsonPropertyDescription("Features that the nodes must have.") @Size(min = 1, max = 1024)
        @Nullable String constraint) {}
