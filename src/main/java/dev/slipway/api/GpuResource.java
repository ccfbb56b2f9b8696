package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** What a Kubernetes resource that counts GPUs is on Slurm. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record GpuResource(
    @JsonPropertyDescription("Slurm's type of those GPUs. The default is any.")
        @Size(min = 1, max = 256)
        @Nullable String gpuType) {}
