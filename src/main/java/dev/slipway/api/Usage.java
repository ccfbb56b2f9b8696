package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What a job has used, by its own count. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Usage(
    @JsonPropertyDescription(
            "User and system time of all tasks. Absent for a script that calls srun or mpirun.")
        @Nullable Long cpuSeconds,
    @JsonPropertyDescription(
            "The most resident memory of any one task, with its children. Absent for a script.")
        @Nullable Long peakMemoryBytes,
    @JsonPropertyDescription(
            "The GPUs that were allocated, times how long they were held, busy or not.")
        @Nullable Long gpuSeconds) {}
