package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** An environment variable. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "!(has(self.value) && has(self.valueFrom))",
    message = "give value or valueFrom, not both")
public record Variable(
    @JsonPropertyDescription("The variable's name.")
        @Required
        @Pattern("^[-._A-Za-z][-._A-Za-z0-9]*$")
        String name,
    @JsonPropertyDescription("The value, as typed. Nothing in it is expanded.")
        @Nullable String value,
    @JsonPropertyDescription("Where to read the value at submission.") @Nullable Source valueFrom) {

  /** A key of a Secret or of a ConfigMap. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @ValidationRule(
      value = "has(self.secretKeyRef) != has(self.configMapKeyRef)",
      message = "give exactly one of secretKeyRef and configMapKeyRef")
  public record Source(
      @JsonPropertyDescription("A key of a Secret.") @Nullable KeyReference secretKeyRef,
      @JsonPropertyDescription("A key of a ConfigMap.") @Nullable KeyReference configMapKeyRef) {}
}
