package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An existing batch script. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "[has(self.inline), has(self.path), has(self.configMapKeyRef)].exists_one(x, x)",
    message = "give exactly one of inline, path and configMapKeyRef")
public record Script(
    @JsonPropertyDescription("The script's text.") @Size(min = 1) @Nullable String inline,
    @JsonPropertyDescription(
            "The script's path on the cluster, from workingDir unless it is absolute. $VAR and ~ expand as there.")
        @Size(min = 1, max = 4096)
        @Nullable String path,
    @JsonPropertyDescription("The key of a ConfigMap that holds the script.")
        @Nullable KeyReference configMapKeyRef,
    @JsonPropertyDescription("The script's arguments, as typed.") List<String> args,
    @JsonPropertyDescription(
            "The name of the file that the script came from. As with sbatch, it is Slurm's job name, and %x, unless an option gives one.")
        @Size(min = 1, max = 255)
        @Nullable String fileName) {

  public Script {
    args = Lists.orEmpty(args);
  }
}
