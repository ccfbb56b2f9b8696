package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A path on the cluster, shown in the container. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Mount(
    @JsonPropertyDescription(
            "The absolute path on the compute nodes. One that begins with $VAR or ~ expands as workingDir does.")
        @Required
        @Size(max = 4096)
        @Pattern("^/|^[$~]")
        String path,
    @JsonPropertyDescription("The absolute path in the container. The default is the same path.")
        @Size(max = 4096)
        @Pattern("^/")
        @Nullable String mountPath,
    @JsonPropertyDescription("If true, the container cannot write there.")
        @Nullable Boolean readOnly,
    @JsonPropertyDescription("If true, a path that is missing is made, as a directory.")
        @Nullable Boolean create,
    @JsonPropertyDescription(
            "What to show of path, made as a directory if it is missing. It cannot lead out of path. $(SLURM_ARRAY_TASK_ID) is replaced.")
        @Size(min = 1, max = 4096)
        @Nullable String subPath) {}
