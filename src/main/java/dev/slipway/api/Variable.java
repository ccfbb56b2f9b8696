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
@ValidationRule(
    value = "!has(self.expand) || !self.expand || has(self.value)",
    fieldPath = ".expand",
    message = "expand needs value; what valueFrom gives is never expanded")
@ValidationRule(
    value =
        "!has(self.substitute) || !self.substitute || (has(self.value) && !(has(self.expand) && self.expand))",
    fieldPath = ".substitute",
    message = "substitute needs value, and excludes expand")
public record Variable(
    @JsonPropertyDescription("The variable's name.")
        @Required
        @Pattern("^[-._A-Za-z][-._A-Za-z0-9]*$")
        String name,
    @JsonPropertyDescription(
            "The value, as typed. Nothing in it is expanded unless expand or substitute is true.")
        @Nullable String value,
    @JsonPropertyDescription("Where to read the value at submission.") @Nullable Source valueFrom,
    @JsonPropertyDescription(
            "If true, $VAR, ${VAR} and a leading ~ in value expand on the cluster, as in workingDir.")
        @Nullable Boolean expand,
    @JsonPropertyDescription(
            "If true, $(NAME) and $$ in value work as in a Pod, over Slurm's variables, the image's, and those before this one, secret or not.")
        @Nullable Boolean substitute) {

  /** A key of a Secret or of a ConfigMap, or a stored value. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @ValidationRule(
      value = "has(self.storedRef) || (has(self.secretKeyRef) != has(self.configMapKeyRef))",
      message = "give exactly one of secretKeyRef and configMapKeyRef")
  @ValidationRule(
      value = "!has(self.storedRef) || !has(self.secretKeyRef) && !has(self.configMapKeyRef)",
      message = "a storedRef goes with no other reference")
  public record Source(
      @JsonPropertyDescription("A key of a Secret.") @Nullable KeyReference secretKeyRef,
      @JsonPropertyDescription("A key of a ConfigMap.") @Nullable KeyReference configMapKeyRef,
      @JsonPropertyDescription(
              "Written by kubectl slurm, for a value that it has stored on the cluster.")
          @Nullable StoredReference storedRef) {}
}
