package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is asked of Slurm: the fields that a job, and a site's defaults and overrides, all have. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Request(
    @JsonPropertyDescription("The number of nodes (--nodes).") @Min(1) @Max(1_000_000)
        @Nullable Integer nodes,
    @JsonPropertyDescription("The number of tasks in all (--ntasks).") @Min(1) @Max(100_000_000)
        @Nullable Integer tasks,
    @JsonPropertyDescription("Tasks on each node (--ntasks-per-node).") @Min(1) @Max(65533)
        @Nullable Integer tasksPerNode,
    @JsonPropertyDescription("CPUs for each task (--cpus-per-task).") @Min(1) @Max(65533)
        @Nullable Integer cpusPerTask,
    @JsonPropertyDescription("GPUs on each node (--gpus-per-node). Every task sees them all.")
        @Min(0)
        @Max(65533)
        @Nullable Integer gpusPerNode,
    @JsonPropertyDescription(
            "GPUs for each task (--gpus-per-task). As in Slurm, this hides the other tasks' GPUs.")
        @Min(0)
        @Max(65533)
        @Nullable Integer gpusPerTask,
    @JsonPropertyDescription("The type of the GPUs asked for, such as h100.")
        @Size(min = 1, max = 256)
        @Nullable String gpuType,
    @JsonPropertyDescription(
            "Memory on each node (--mem). 64Gi, 64G, 64GB and 64g are the same; a bare number is MiB; 0 is the whole node.")
        @NumberOrText
        @Pattern(MEMORY)
        @Nullable String memoryPerNode,
    @JsonPropertyDescription("Memory for each CPU (--mem-per-cpu).") @NumberOrText @Pattern(MEMORY)
        @Nullable String memoryPerCpu,
    @JsonPropertyDescription("Memory for each GPU (--mem-per-gpu).") @NumberOrText @Pattern(MEMORY)
        @Nullable String memoryPerGpu,
    @JsonPropertyDescription(
            "The time limit of each attempt (--time): 2h30m, or any of Slurm's spellings. A bare number is minutes.")
        @NumberOrText
        @Pattern(TIME)
        @Nullable String timeLimit,
    @JsonPropertyDescription("The partition, or several with commas (--partition).")
        @Size(min = 1, max = 1024)
        @Nullable String partition,
    @JsonPropertyDescription("The account to charge (--account).") @Size(min = 1, max = 1024)
        @Nullable String account,
    @JsonPropertyDescription("The quality of service (--qos).") @Size(min = 1, max = 1024)
        @Nullable String qos,
    @JsonPropertyDescription("Features that the nodes must have (--constraint).")
        @Size(min = 1, max = 1024)
        @Nullable String constraint,
    @JsonPropertyDescription("The reservation to run in (--reservation).")
        @Size(min = 1, max = 1024)
        @Nullable String reservation,
    @JsonPropertyDescription("A host list of nodes to avoid (--exclude).")
        @Size(min = 1, max = 65536)
        @Nullable String exclude,
    @JsonPropertyDescription("Shares no node with other jobs (--exclusive).")
        @Nullable Boolean exclusive,
    @JsonPropertyDescription(
            "Any other sbatch options, a site plugin's included. They outrank the fields.")
        List<String> sbatchArgs,
    @JsonPropertyDescription("Options for srun, such as --mpi=pmi2.") List<String> srunArgs,
    @JsonPropertyDescription(
            "Bash text, run once in each attempt before the tasks start. What it exports reaches them.")
        @Size(max = 65536)
        @Nullable String setup) {

  private static final String MEMORY =
      "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$";
  static final String TIME =
      "(?i)^ *(([0-9]+-)?[0-9]+(:[0-9]+){0,2}|([0-9]+([.][0-9]+)? *(w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?),? *)+|unlimited|infinite) *$";

  public Request {
    sbatchArgs = Lists.orEmpty(sbatchArgs);
    srunArgs = Lists.orEmpty(srunArgs);
  }
}
