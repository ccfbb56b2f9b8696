package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator found on a cluster. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SlurmClusterStatus(
    @JsonPropertyDescription("Slurm's version.") @Nullable String slurmVersion,
    @JsonPropertyDescription("The site profile in force.") @Nullable String profile,
    @JsonPropertyDescription("The container runtime in use.") @Nullable String runtime,
    @JsonPropertyDescription(
            "Ready is true when every login works. GateOutdated is there while a site forces a gate of another release, and JobsWithoutAccess while live jobs have lost their entry.")
        List<Condition> conditions,
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Default("-1")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription("The health of each login, but for the namespaces' own.")
        List<LoginHealth> logins,
    @JsonPropertyDescription("How many of those work, as in 5/6.") @Nullable String readyLogins) {

  public SlurmClusterStatus {
    conditions = Lists.orEmpty(conditions);
    logins = Lists.orEmpty(logins);
  }

  /** One account's login. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record LoginHealth(
      @JsonPropertyDescription("The Unix account.") String user,
      @JsonPropertyDescription("Whether the login works and Slurm answers.") boolean ready,
      @JsonPropertyDescription("Why, in one CamelCase word.") String reason,
      @JsonPropertyDescription("Why, in a sentence.") String message) {}
}
