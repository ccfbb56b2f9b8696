package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import org.jspecify.annotations.Nullable;

/** How the init pins each task. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Binding(
    @JsonPropertyDescription(
            "auto (the default: whole cores near the task's GPU), all, skip, a count, or a CPU list for each local rank with colons between.")
        @NumberOrText
        @Pattern("(?i)^(auto|all|skip|[0-9][-,:0-9]*)$")
        @Nullable String cpus,
    @JsonPropertyDescription(
            "auto (the default: assigns GPUs and hides none), all, skip, or a count.")
        @NumberOrText
        @Pattern("(?i)^(auto|all|skip|[0-9]+)$")
        @Nullable String gpus,
    @JsonPropertyDescription(
            "task (the default), or device to make LOCAL_RANK the position of the task's GPU.")
        @Pattern("(?i)^(task|device)$")
        @Nullable String localRank) {}
