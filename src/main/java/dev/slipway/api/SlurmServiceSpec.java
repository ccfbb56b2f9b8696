package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What to serve, to whom, and with how many replicas. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(
    value = "has(self.tokenSecretName) != (has(self.public) && self.public)",
    message = "give either tokenSecretName, or public: true for a server that checks its callers")
public record SlurmServiceSpec(
    @JsonPropertyDescription("How many replicas serve, unless there is scaling.")
        @Min(0)
        @Max(100)
        @Default("1")
        int replicas,
    @JsonPropertyDescription("Has the number of replicas follow the load.")
        @Nullable Scaling scaling,
    @JsonPropertyDescription("The Service's port.") @Min(1) @Max(65535) @Default("80") int port,
    @JsonPropertyDescription("A Secret whose key token callers must send as a bearer token.")
        @Size(min = 1, max = 253)
        @Nullable String tokenSecretName,
    @JsonPropertyDescription("Lets in all who can reach the gateway.") @JsonProperty("public")
        @Nullable Boolean isPublic,
    @JsonPropertyDescription("By default a replica is ready when it accepts a connection.")
        @Nullable ReadinessProbe readinessProbe,
    @JsonPropertyDescription("With Recreate, a replica ends before the next one is submitted.")
        @Default("RollingUpdate")
        Strategy strategy,
    @JsonPropertyDescription("How long a request waits for a ready replica, before it gets a 503.")
        @Min(0)
        @Max(86400)
        @Default("600")
        int holdSeconds,
    @JsonPropertyDescription(
            "Each replica's SlurmJob. It listens on $(SOCKET) or 127.0.0.1:$(PORT).")
        @Required
        Template template) {

  /** How one replica gives way to the next. */
  public enum Strategy {
    RollingUpdate,
    Recreate
  }

  /** The bounds and the aim of scaling. */
  @ValidationRule(
      value = "self.minReplicas <= self.maxReplicas",
      message = "minReplicas is above maxReplicas")
  public record Scaling(
      @JsonPropertyDescription("With 0, an idle service has no replica.") @Min(0) @Default("0")
          int minReplicas,
      @JsonPropertyDescription("The most replicas.") @Min(1) @Max(100) @Required int maxReplicas,
      @JsonPropertyDescription("Requests in flight for each replica.") @Min(1) @Default("16")
          int targetConcurrency,
      @JsonPropertyDescription("How long replicas stay that the load does not need.")
          @Min(1)
          @Default("900")
          int idleSeconds) {}

  /** How the gateway finds a replica ready. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record ReadinessProbe(
      @JsonPropertyDescription("A request that must be answered with a status from 200 to 399.")
          @Nullable HttpGet httpGet) {}

  /** A probe's request. */
  public record HttpGet(
      @JsonPropertyDescription("Its path.") @Pattern("^/[!-~]*$") @Default("/") String path) {}

  /** The job of a replica. Its spec stays as it was written. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Template(
      @JsonPropertyDescription("For the job.") @Nullable Marks metadata,
      @JsonPropertyDescription(
              "A SlurmJob's spec, without script, array, allocation, reserve, pod, suspend and ttlSecondsAfterFinished.")
          @Required
          JsonNode spec) {}

  /** Labels and annotations. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Marks(
      @JsonPropertyDescription("Its labels.") Map<String, String> labels,
      @JsonPropertyDescription("Its annotations.") Map<String, String> annotations) {
    public Marks {
      labels = requireNonNullElse(labels, Map.of());
      annotations = requireNonNullElse(annotations, Map.of());
    }
  }
}
