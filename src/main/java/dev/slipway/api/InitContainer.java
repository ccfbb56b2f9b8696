package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A container that runs to its end, once on each node, before an attempt's tasks. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record InitContainer(
    @JsonPropertyDescription("Its name in messages.") @Required @Size(min = 1, max = 63)
        String name,
    @JsonPropertyDescription("As spec.image, pulled with the job's imagePullSecrets.")
        @Required
        @Size(min = 1, max = 4096)
        String image,
    @JsonPropertyDescription("As spec.command.") List<String> command,
    @JsonPropertyDescription("As spec.args.") List<String> args,
    @JsonPropertyDescription("A path in the image. The default is its WORKDIR.")
        @Size(min = 1, max = 4096)
        @Nullable String workingDir,
    @JsonPropertyDescription("As spec.env, whose variables it does not get.") @Size(max = 1000)
        List<Variable> env,
    @JsonPropertyDescription("As spec.envFrom.") @Size(max = 256) List<VariableSource> envFrom,
    @JsonPropertyDescription("As spec.mounts.") @Size(max = 256) List<Mount> mounts,
    @JsonPropertyDescription("As spec.files.") @Size(max = 256) List<FileSource> files,
    @JsonPropertyDescription(
            "As spec.scratch. One with a name is shared with the other containers.")
        @Size(max = 256)
        List<Scratch> scratch) {

  public InitContainer {
    command = Lists.orEmpty(command);
    args = Lists.orEmpty(args);
    env = Lists.orEmpty(env);
    envFrom = Lists.orEmpty(envFrom);
    mounts = Lists.orEmpty(mounts);
    files = Lists.orEmpty(files);
    scratch = Lists.orEmpty(scratch);
  }
}
