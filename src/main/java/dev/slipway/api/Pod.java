package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** What makes a job's container like a Pod's. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "!has(self.subdomain) || has(self.hostname)",
    fieldPath = ".subdomain",
    message = "subdomain needs hostname")
public record Pod(
    @JsonPropertyDescription(
            "The container's host name, in which $(SLURM_ARRAY_TASK_ID) and $(SLURM_PROCID) are replaced. On several nodes it needs subdomain.")
        @Size(min = 1, max = 253)
        @Pattern("^([a-z0-9.-]|[$][(]SLURM_(ARRAY_TASK_ID|PROCID)[)])+$")
        @Nullable String hostname,
    @JsonPropertyDescription(
            "Makes HOSTNAME.SUBDOMAIN, and its longer forms in Kubernetes, resolve to each task's node.")
        @Size(max = 63)
        @Pattern("^[a-z0-9-]+$")
        @Nullable String subdomain) {}
