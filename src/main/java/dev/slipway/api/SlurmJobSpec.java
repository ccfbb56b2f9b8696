package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What to run and what to ask of Slurm. An omitted field sends nothing. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value =
        "has(self.reserve) || (has(self.image) && !has(self.roles) && !has(self.script) || ([has(self.command), has(self.roles), has(self.script)].exists_one(x, x)))",
    message =
        "give exactly one of command, roles and script, or an image that names its own command")
@ValidationRule(
    value =
        "!has(self.array) || !has(self.array.packing) || has(self.timeLimit) == has(oldSelf.timeLimit) && (!has(self.timeLimit) || self.timeLimit == oldSelf.timeLimit)",
    message = "the timeLimit of a packed array's elements is immutable")
@ValidationRule(
    value = "has(self.image) && !has(self.roles) || (!has(self.args) || has(self.command))",
    fieldPath = ".args",
    message = "args needs command or image; a role or a script has args of its own")
@ValidationRule(
    value = "!has(self.mounts) || size(self.mounts) == 0 || has(self.image)",
    fieldPath = ".mounts",
    message = "mounts needs an image")
@ValidationRule(
    value = "!has(self.scratch) || size(self.scratch) == 0 || has(self.image)",
    fieldPath = ".scratch",
    message = "scratch needs an image")
@ValidationRule(
    value = "!has(self.imageWorkingDir) || !self.imageWorkingDir || has(self.image)",
    fieldPath = ".imageWorkingDir",
    message = "imageWorkingDir needs an image")
@ValidationRule(
    value =
        "!has(self.script) || !(has(self.image) || has(self.srunArgs) || has(self.binding) || has(self.coordinator) || has(self.output))",
    fieldPath = ".script",
    message =
        "a script starts its own tasks, so image, srunArgs, binding, coordinator and output do not apply to it")
@ValidationRule(
    value =
        "!has(self.script) || !has(self.restart) || !(has(self.restart.inPlace) || has(self.restart.spareNodes) || has(self.restart.excludeSuspectNodes))",
    fieldPath = ".restart",
    message =
        "a script starts its own tasks, so inPlace, spareNodes and excludeSuspectNodes do not apply to it")
@ValidationRule(
    value = "!has(self.watchdog) || !has(self.script)",
    fieldPath = ".watchdog",
    message = "a script starts its own tasks, so watchdog does not apply to it")
@ValidationRule(
    value = "!has(self.nodeCheck) || !has(self.script)",
    fieldPath = ".nodeCheck",
    message = "a script starts its own tasks, so nodeCheck does not apply to it")
@ValidationRule(
    value =
        "!has(self.completesWith) || (has(self.roles) && self.roles.exists(r, r.name == self.completesWith))",
    fieldPath = ".completesWith",
    message = "completesWith must name one of the roles")
@ValidationRule(
    value = "!has(self.roles) || self.roles.all(a, self.roles.exists_one(b, a.name == b.name))",
    fieldPath = ".roles",
    message = "each role needs a name of its own")
@ValidationRule(
    value =
        "[has(self.memoryPerNode), has(self.memoryPerCpu), has(self.memoryPerGpu)].filter(x, x).size() <= 1",
    message = "give at most one of memoryPerNode, memoryPerCpu and memoryPerGpu")
@ValidationRule(
    value = "!has(self.tasks) || !has(self.nodes) || self.tasks >= self.nodes",
    fieldPath = ".tasks",
    message = "there are fewer tasks than nodes")
@ValidationRule(
    value = "!has(self.continueFrom) || (has(self.source) && !has(self.array))",
    fieldPath = ".continueFrom",
    message = "continueFrom needs a source, and is not for an array")
@ValidationRule(
    value =
        "!has(self.build) || !has(self.build.inputs) || size(self.build.inputs) == 0 || has(self.source)",
    fieldPath = ".build",
    message = "build.inputs needs a source")
@ValidationRule(
    value = "!has(self.pod) || has(self.image)",
    fieldPath = ".pod",
    message = "pod needs an image")
@ValidationRule(
    value = "!has(self.initContainers) || has(self.image)",
    fieldPath = ".initContainers",
    message = "initContainers needs an image")
public record SlurmJobSpec(
    @JsonPropertyDescription(
            "The SlurmCluster to run on. Optional where the namespace has only one, or a default one. It may be set later, until the job is staged.")
        @Size(min = 1, max = 253)
        @Nullable String cluster,
    @JsonPropertyDescription(
            "The program of every task and its arguments. No shell reads them. $(NAME) and $$ work as in a Pod, over the task's final environment.")
        @Size(min = 1)
        List<String> command,
    @JsonPropertyDescription(
            "More arguments for command. With an image and no command, they take the place of its CMD.")
        List<String> args,
    @JsonPropertyDescription(
            "Different programs for different tasks, in place of command. A task takes the first role that fits it.")
        @Size(min = 1, max = 8)
        List<Role> roles,
    @JsonPropertyDescription(
            "The role whose end is the job's end: the other tasks are then stopped, and that is no failure.")
        @Size(max = 63)
        @Nullable String completesWith,
    @JsonPropertyDescription(
            "An existing batch script, in place of command. It runs as if its owner had typed sbatch in workingDir.")
        @Nullable Script script,
    @JsonPropertyDescription(
            "A registry reference, or an absolute path on the cluster. Omit it to run on the host. Its entry point runs if there is no command and there are no roles.")
        @Size(min = 1, max = 4096)
        @Nullable String image,
    @JsonPropertyDescription(
            "Secrets of type kubernetes.io/dockerconfigjson with which to pull the image.")
        List<Reference> imagePullSecrets,
    @JsonPropertyDescription(
            "Variables for the workload. They outrank envFrom, the login environment and the image.")
        List<Variable> env,
    @JsonPropertyDescription("ConfigMaps and Secrets whose every key becomes a variable.")
        List<VariableSource> envFrom,
    @JsonPropertyDescription(
            "The workload's directory. $VAR, ${VAR} and ~ expand from the login environment. The default is the job's own directory.")
        @Size(min = 1, max = 4096)
        @Nullable String workingDir,
    @JsonPropertyDescription(
            "Paths on the cluster to show in the container. The job's directory and workingDir are always there.")
        @Size(max = 256)
        List<Mount> mounts,
    @JsonPropertyDescription(
            "ConfigMaps and Secrets to place under $SLIPWAY_FILES or in the container, as they were at submission.")
        @Size(max = 256)
        List<FileSource> files,
    @JsonUnwrapped Request request,
    @JsonPropertyDescription("How each task is pinned to CPUs and GPUs.") @Nullable Binding binding,
    @JsonPropertyDescription("How the coordinator's address is chosen, and a service to run there.")
        @Nullable Coordinator coordinator,
    @JsonPropertyDescription("Where the tasks' output is written while they run.")
        @Nullable Output output,
    @JsonPropertyDescription("Seconds between a polite signal and the kill. The default is 30.")
        @Min(0)
        @Max(86400)
        @Nullable Integer terminationGraceSeconds,
    @JsonPropertyDescription(
            "Makes the job a Slurm array. $(SLURM_ARRAY_TASK_ID) is the element's index.")
        @Nullable JobArray array,
    @JsonPropertyDescription("SlurmJobs of this namespace that must end first.") @Size(max = 1000)
        List<Dependency> dependsOn,
    @JsonPropertyDescription(
            "A signal that tells the workload to save its state: before the time limit, and on preemption, suspend and delete.")
        @Nullable Checkpoint checkpoint,
    @JsonPropertyDescription(
            "When Slurm runs the workload again. Without it the workload runs once.")
        @Nullable Restart restart,
    @JsonPropertyDescription("Stops an attempt that has gone silent, with the cause Hung.")
        @Nullable Watchdog watchdog,
    @JsonPropertyDescription("A command that each node must pass before each attempt.")
        @Nullable NodeCheck nodeCheck,
    @JsonPropertyDescription(
            "Keeps a new job out of Slurm, holds a queued one, and checkpoints a running one and frees its nodes. May change.")
        @Nullable Boolean suspend,
    @JsonPropertyDescription("Deletes this object so many seconds after the job ends. May change.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable Integer ttlSecondsAfterFinished,
    @JsonPropertyDescription(
            "With any value but slipway.dev/operator, Slipway leaves the object wholly alone.")
        @Size(min = 1, max = 63)
        @Nullable String managedBy,
    @JsonPropertyDescription(
            "Files to run in. The job gets its own copy at $SLIPWAY_SOURCE, which is then the default workingDir, and a relative one is under it.")
        @Nullable JobSource source,
    @JsonPropertyDescription(
            "Directories in the container that are each node's own, and empty at each attempt.")
        @Size(max = 256)
        List<Scratch> scratch,
    @JsonPropertyDescription(
            "If true, the workload starts in the image's WORKDIR, or in workingDir as a path inside the image. That is the default for a job with no command, roles, script or source.")
        @Nullable Boolean imageWorkingDir,
    @JsonPropertyDescription(
            "An environment or a binary that is made once, and shared by later jobs. Tasks get $SLIPWAY_BUILD, with its bin first on PATH.")
        @Nullable Build build,
    @JsonPropertyDescription(
            "Waits for that job's end, and runs this job's source over its outputs, at the same path.")
        @Nullable Predecessor continueFrom,
    @JsonPropertyDescription(
            "Runs the image as a Pod would: with a root, a HOME and a /tmp that are its own and are thrown away, without the account's home, and with env winning over the init's variables.")
        @Nullable Pod pod,
    @JsonPropertyDescription(
            "Containers that run in order before the tasks. One that fails ends the attempt with its exit code.")
        @Size(max = 16)
        List<InitContainer> initContainers,
    @JsonPropertyDescription(
            "In place of a command: keeps the allocation for the jobs that name this one in allocation.")
        @Nullable Reserve reserve,
    @JsonPropertyDescription(
            "A SlurmJob of this namespace that has reserve. This job runs in its allocation, with no wait in Slurm's queue.")
        @Size(max = 253)
        @Pattern(Reference.NAME)
        @Nullable String allocation) {

  public SlurmJobSpec {
    command = Lists.orEmpty(command);
    args = Lists.orEmpty(args);
    roles = Lists.orEmpty(roles);
    imagePullSecrets = Lists.orEmpty(imagePullSecrets);
    env = Lists.orEmpty(env);
    envFrom = Lists.orEmpty(envFrom);
    mounts = Lists.orEmpty(mounts);
    files = Lists.orEmpty(files);
    dependsOn = Lists.orEmpty(dependsOn);
    scratch = Lists.orEmpty(scratch);
    initContainers = Lists.orEmpty(initContainers);
  }

  /** Whether the image says what to run. */
  public boolean runsEntryPoint() {
    return command.isEmpty() && roles.isEmpty() && !runsScript();
  }

  /** Whether the working directory is a path inside the image. */
  public boolean worksInImage() {
    return requireNonNullElse(imageWorkingDir, runsEntryPoint() && source == null);
  }

  /** Whether each element of the array runs in a folder of its own. */
  public boolean runsPerElement() {
    if (array == null || array.workingDir() != null) {
      return array != null && array.workingDir() == JobArray.WorkingDir.PerElement;
    }
    return array.isSweep() && source != null && workingDir == null;
  }

  /** Null unless it is a packed array. */
  public @Nullable Packing packing() {
    return array == null ? null : array.packing();
  }

  /** Whether its batch script starts no tasks of Slipway's, and so has no ranks. */
  public boolean runsScript() {
    return script != null || reserve != null;
  }

  /** A copy that is changed as JSON. */
  public SlurmJobSpec with(Consumer<ObjectNode> change) {
    return SpecReader.changed(this, change);
  }

  public boolean suspended() {
    return Boolean.TRUE.equals(suspend);
  }

  public int graceSeconds() {
    return requireNonNullElse(terminationGraceSeconds, 30);
  }

  public boolean managedElsewhere() {
    return managedBy != null && !managedBy.equals(SlurmJob.CONTROLLER);
  }
}
