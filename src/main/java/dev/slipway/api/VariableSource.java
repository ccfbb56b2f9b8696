package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A ConfigMap or Secret whose every key becomes a variable. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "has(self.secretRef) != has(self.configMapRef)",
    message = "give exactly one of secretRef and configMapRef")
public record VariableSource(
    @JsonPropertyDescription("Text to put before each name.") @Pattern("^[-._A-Za-z0-9]*$")
        @Nullable String prefix,
    @JsonPropertyDescription("A Secret.") @Nullable Reference secretRef,
    @JsonPropertyDescription("A ConfigMap.") @Nullable Reference configMapRef) {}
