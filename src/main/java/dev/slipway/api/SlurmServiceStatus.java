package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a service stands. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record SlurmServiceStatus(
    @JsonPropertyDescription("How many replicas are wanted now.") int desiredReplicas,
    @JsonPropertyDescription("How many have a job that has not ended.") int replicas,
    @JsonPropertyDescription("How many take requests.") int readyReplicas,
    @JsonPropertyDescription("How many of those have the current template.") int updatedReplicas,
    @JsonPropertyDescription("Where Pods reach it.") @Nullable String url,
    @JsonPropertyDescription("The label selector of its jobs.") @Nullable String selector,
    @JsonPropertyDescription("Available; and Updated, once only the current template serves.")
        List<Condition> conditions,
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Default("-1")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription("The replicas, the best first.") List<ReplicaJob> jobs) {

  public SlurmServiceStatus {
    conditions = Lists.orEmpty(conditions);
    jobs = Lists.orEmpty(jobs);
  }

  /** One replica. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record ReplicaJob(
      @JsonPropertyDescription("Its SlurmJob.") String name,
      @JsonPropertyDescription("Waiting, Starting, Ready, Unready or Draining.") String state,
      @JsonPropertyDescription("When its time limit falls.") @Nullable String deadline) {}
}
