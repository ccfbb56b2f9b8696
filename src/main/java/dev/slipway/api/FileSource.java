package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A ConfigMap or Secret as a folder, with a file for each key. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "has(self.configMap) != has(self.secret)",
    message = "give exactly one of configMap and secret")
@ValidationRule(
    value = "!self.path.startsWith('/') && !('/' + self.path + '/').contains('/../')",
    fieldPath = ".path",
    message = "path must stay under $SLIPWAY_FILES")
public record FileSource(
    @JsonPropertyDescription("The name of a ConfigMap.") @Size(max = 253) @Pattern(Reference.NAME)
        @Nullable String configMap,
    @JsonPropertyDescription("The name of a Secret.") @Size(max = 253) @Pattern(Reference.NAME)
        @Nullable String secret,
    @JsonPropertyDescription("The folder under $SLIPWAY_FILES that gets a file for each key.")
        @Required
        @Size(min = 1, max = 255)
        String path) {}
