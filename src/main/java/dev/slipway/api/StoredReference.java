package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;

/** A value that the plugin has put among the account's secrets. */
public record StoredReference(
    @JsonPropertyDescription("The random name of the job's values.")
        @Required
        @Pattern(StoredReference.NAME)
        String name,
    @JsonPropertyDescription("Which of them.") @Required String key) {
  public static final String NAME = "^[0-9a-f-]{36}$";
}
