package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a namespace's own login works. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record SlurmLoginStatus(
    @JsonPropertyDescription("The line for the account's authorized_keys.")
        @Nullable String publicKey,
    @JsonPropertyDescription("When the operator will end the session.")
        @Nullable String expirationTime,
    @JsonPropertyDescription("Ready.") List<Condition> conditions,
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Default("-1")
        @Nullable Long observedGeneration) {

  public SlurmLoginStatus {
    conditions = Lists.orEmpty(conditions);
  }
}
