package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ConfigMap or Secret as a folder, with a file for each key. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "has(self.text) || (has(self.configMap) != has(self.secret))",
    message = "give exactly one of configMap and secret")
@ValidationRule(
    value = "!has(self.text) || !has(self.configMap) && !has(self.secret)",
    message = "text takes the place of configMap and secret")
@ValidationRule(
    value =
        "!has(self.path) || (!self.path.startsWith('/') && !('/' + self.path + '/').contains('/../'))",
    fieldPath = ".path",
    message = "path must stay under $SLIPWAY_FILES")
@ValidationRule(
    value = "has(self.path) || has(self.mountPath)",
    message = "give path, mountPath or both")
@ValidationRule(
    value = "!has(self.subPath) || has(self.mountPath)",
    fieldPath = ".subPath",
    message = "subPath needs mountPath")
@ValidationRule(
    value = "!has(self.executable) || has(self.mountPath)",
    fieldPath = ".executable",
    message = "executable needs mountPath")
public record FileSource(
    @JsonPropertyDescription("The name of a ConfigMap.") @Size(max = 253) @Pattern(Reference.NAME)
        @Nullable String configMap,
    @JsonPropertyDescription("The name of a Secret.") @Size(max = 253) @Pattern(Reference.NAME)
        @Nullable String secret,
    @JsonPropertyDescription("The folder under $SLIPWAY_FILES that gets a file for each key.")
        @Size(min = 1, max = 255)
        @Nullable String path,
    @JsonPropertyDescription(
            "The absolute path at which the container shows the folder, read-only. Several sources may share one.")
        @Size(max = 4096)
        @Pattern("^/")
        @Nullable String mountPath,
    @JsonPropertyDescription(
            "One file or folder of it, to show at mountPath in place of the whole.")
        @Size(min = 1, max = 4096)
        @Nullable String subPath,
    @JsonPropertyDescription(
            "The keys to take, each with its file's name. The default is every key, under its own name.")
        @Size(max = 1000)
        List<Item> items,
    @JsonPropertyDescription("If true, the files at mountPath can be run.")
        @Nullable Boolean executable,
    @JsonPropertyDescription("If true, the job does not wait for a missing object or key.")
        @Nullable Boolean optional,
    @JsonPropertyDescription(
            "Files by their paths, in place of a ConfigMap or Secret. At mountPath, $(SLURM_ARRAY_TASK_ID) in them is replaced.")
        Map<String, String> text) {

  public FileSource {
    items = Lists.orEmpty(items);
    text = requireNonNullElse(text, Map.of());
  }

  /** One key, as a file. */
  public record Item(
      @JsonPropertyDescription("The key.") @Required @Size(min = 1, max = 253) String key,
      @JsonPropertyDescription("The file's path in the folder.")
          @Required
          @Size(min = 1, max = 4096)
          String path) {}
}
