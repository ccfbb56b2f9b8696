package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of a job. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record SlurmJobStatus(
    @JsonPropertyDescription(
            "Pending (not in Slurm yet), Queued, Running, Suspended, Succeeded or Failed. The last two never change.")
        @Nullable Phase phase,
    @JsonPropertyDescription("Why, in one CamelCase word.") @Nullable String reason,
    @JsonPropertyDescription("Why, in a sentence.") @Nullable String message,
    @JsonPropertyDescription(
            "Submitted, Suspended, Complete, Failed, Reconciling, Stalled, Reachable, Updated and CheckpointHandled.")
        List<Condition> conditions,
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Default("-1")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription("The SlurmCluster that has the job.") @Nullable String cluster,
    @JsonPropertyDescription("The Unix account that runs it.") @Nullable String user,
    @JsonPropertyDescription(
            "The job's directory on the cluster. Once this is set, the job is never staged again.")
        @Nullable String directory,
    @JsonPropertyDescription("Slurm's job id.") @Nullable String jobId,
    @JsonPropertyDescription("Slurm's name for the job's state.") @Nullable String slurmState,
    @JsonPropertyDescription("The nodes of the latest attempt, as a host list.")
        @Nullable String nodeList,
    @JsonPropertyDescription(
            "The number of the latest attempt: how often the job has started again, in place or requeued.")
        @Nullable Integer restarts,
    @JsonPropertyDescription("The workload's own exit code; 128 + n after signal n.")
        @Nullable Integer exitCode,
    @JsonPropertyDescription("When Slurm accepted the job.") @Nullable String submitTime,
    @JsonPropertyDescription("When Slurm expects the queued job to start.")
        @Nullable String expectedStartTime,
    @JsonPropertyDescription(
            "When the latest attempt started; of an array, when its first element did.")
        @Nullable String startTime,
    @JsonPropertyDescription("When the job ended.") @Nullable String completionTime,
    @JsonPropertyDescription(
            "The output on the cluster: a script's own file, rank 0's file of the latest attempt, or an array's folder of logs.")
        @Nullable String outputPath,
    @JsonPropertyDescription("The coordinator as elected, host:port.") @Nullable String coordinator,
    @JsonPropertyDescription("The first task to fail.") @Nullable Failure failure,
    @JsonPropertyDescription("An array's elements, as index ranges.") @Nullable Elements array,
    @JsonPropertyDescription("The job's partition, as Slurm has it.") @Nullable String partition,
    @JsonPropertyDescription("The job's time limit, as Slurm has it.") @Nullable String timeLimit,
    @JsonPropertyDescription(
            "What the job has used, over all tasks, elements and attempts. An attempt counts once it has ended.")
        @Nullable Usage usage,
    @JsonPropertyDescription(
            "The snapshot that the job runs in, or the commit that its revision stood for.")
        @Nullable String source,
    @JsonPropertyDescription(
            "How many attempts, over all elements, have recorded an end for which restart.limit counts.")
        @Nullable Integer failedAttempts,
    @JsonPropertyDescription("The last 20 attempts, oldest first. An array has none here.")
        List<Attempt> attempts,
    @JsonPropertyDescription("The suspect nodes that the job keeps off, as a host list.")
        @Nullable String excludedNodes,
    @JsonPropertyDescription("The digest that the image's tag stood for when the job first asked.")
        @Nullable String imageDigest,
    @JsonPropertyDescription(
            "True if element I of the array has run in the folder I of the job's directory.")
        @Nullable Boolean perElement,
    @JsonPropertyDescription(
            "The jobs of dependsOn that have ended as this one needs. They stay met if they are deleted.")
        List<MetDependency> metDependencies,
    @JsonPropertyDescription(
            "With the reason AlreadyRan, how the earlier run ended: Succeeded, Failed, or None if that is not on record.")
        @Nullable RecordedOutcome recordedOutcome) {

  /** The status of an object that the operator has not seen yet. */
  public static final SlurmJobStatus NONE =
      SlurmJobStatusBuilder.builder().observedGeneration(-1L).build();

  public SlurmJobStatus {
    conditions = Lists.orEmpty(conditions);
    attempts = Lists.orEmpty(attempts);
    metDependencies = Lists.orEmpty(metDependencies);
  }

  /** Whether nothing of the job will run any more. */
  public boolean finished() {
    return outcome() != null;
  }

  /** The final phase, or else that of the earlier run that the object stands for. */
  public @Nullable Phase outcome() {
    if (recordedOutcome != null) {
      return recordedOutcome == RecordedOutcome.Succeeded ? Phase.Succeeded : Phase.Failed;
    }
    return phase != null && phase.isFinal() ? phase : null;
  }

  /** How a run ended before its object was made again. */
  public enum RecordedOutcome {
    Succeeded,
    Failed,
    None
  }

  /** A job of dependsOn that has ended as it had to. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record MetDependency(
      @JsonPropertyDescription("The other SlurmJob.") String name,
      @JsonPropertyDescription("Its directory, where directoryVariable needs that.")
          @Nullable String directory) {}

  /** The first task to fail. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Failure(
      @JsonPropertyDescription(
              "Its rank. Absent if the coordinator's service, setup or a script failed.")
          @Nullable Integer rank,
      @JsonPropertyDescription("Its node.") @Nullable String node,
      @JsonPropertyDescription("Its last lines of output, with secrets masked.")
          @Nullable String logTail,
      @JsonPropertyDescription("Its element, in an array.") @Nullable Integer index) {}

  /** One run of the workload. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Attempt(
      @JsonPropertyDescription("Its number, from 0, as in SLIPWAY_ATTEMPT and logs/attempt-A.")
          int number,
      @JsonPropertyDescription("Why it ended. Absent while it runs.") @Nullable String reason,
      @JsonPropertyDescription("The workload's exit code.") @Nullable Integer exitCode,
      @JsonPropertyDescription("The first task to fail.") @Nullable Integer rank,
      @JsonPropertyDescription("That task's node, or the node that failed.") @Nullable String node,
      @JsonPropertyDescription(
              "Its nodes, as a host list. Absent if that is over 1,024 characters.")
          @Nullable String nodeList,
      @JsonPropertyDescription("When it started.") @Nullable String startTime,
      @JsonPropertyDescription("When it ended, if it could record that.")
          @Nullable String endTime) {}

  /** An array's elements by state. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Elements(
      @JsonPropertyDescription("Those that succeeded.") @Nullable String succeeded,
      @JsonPropertyDescription("Those that failed.") @Nullable String failed,
      @JsonPropertyDescription("Those that are running.") @Nullable String running,
      @JsonPropertyDescription("Those that are waiting.") @Nullable String pending,
      @JsonPropertyDescription(
              "How many there are of each. It is there only if a list is cut, as a packed array's may be; kubectl slurm status -o json has them whole.")
          @Nullable Counts counts) {
    public Elements(
        @Nullable String succeeded,
        @Nullable String failed,
        @Nullable String running,
        @Nullable String pending) {
      this(succeeded, failed, running, pending, null);
    }
  }

  /** The numbers of an array's elements by state. */
  public record Counts(
      @JsonPropertyDescription("Of those that succeeded.") int succeeded,
      @JsonPropertyDescription("Of those that failed.") int failed,
      @JsonPropertyDescription("Of those that are running.") int running,
      @JsonPropertyDescription("Of those that are waiting.") int pending) {}
}
