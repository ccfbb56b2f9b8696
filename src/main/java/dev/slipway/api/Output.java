package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** Where tasks write their output. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Output(
    @JsonPropertyDescription(
            "If true, output goes to node-local scratch and is moved to the job's directory at the end.")
        @Nullable Boolean scratch) {}
