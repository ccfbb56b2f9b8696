package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** Where on the cluster a volume of Kubernetes' own Jobs is. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "has(self.claimName) != has(self.volumeName)",
    message = "give exactly one of claimName and volumeName")
public record VolumeMapping(
    @JsonPropertyDescription(
            "A PersistentVolumeClaim. With *, each claim is the folder NAMESPACE/CLAIM under path, made on first use.")
        @Size(min = 1, max = 253)
        @Nullable String claimName,
    @JsonPropertyDescription("A csi, nfs or other volume, by its name in the Pod.")
        @Size(min = 1, max = 63)
        @Nullable String volumeName,
    @JsonPropertyDescription("The path on the compute nodes. It expands as workingDir does.")
        @Required
        @Size(max = 3072)
        @Pattern("^[/$~]")
        String path,
    @JsonPropertyDescription("If true, it is mounted read-only, whatever the Job says.")
        @Nullable Boolean readOnly) {}
