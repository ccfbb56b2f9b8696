package dev.slipway.init.ranks;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Options;
import java.util.List;

/** Chooses the source of a task's place. */
public final class Ranks {
  private Ranks() {}

  /** The innermost launcher wins: under mpirun in an allocation, the step holds MPI's daemons. */
  public static Task of(
      Options options, Environment env, String hostName, int user, List<String> warnings) {
    if (options.has("--local-id") || options.has("--local-size")) {
      return Workstation.task(options, env, hostName, user);
    }
    if (env.has("OMPI_COMM_WORLD_RANK") || env.has("OMPI_COMM_WORLD_SIZE")) {
      return OpenMpi.task(env, hostName);
    }
    if (env.has("SLURM_STEP_NUM_TASKS") || env.has("SLURM_STEP_NODELIST")) {
      return SlurmStep.task(env);
    }
    if (env.has("JOB_COMPLETION_INDEX")) {
      return IndexedJob.task(env, hostName);
    }
    warnings.add(
        env.has("SLURM_JOB_ID") || env.has("SLURM_NNODES") || env.has("SLURM_PROCID")
            ? "this is a Slurm job but not a step, so it runs as a world of one; srun is missing"
            : "no launcher's variables are set, so this runs as a world of one");
    return new Task(
        0,
        0,
        0,
        hostName,
        Layout.even(1, 1, List.of()),
        Run.named(Run.Source.NONE, "", false, env));
  }
}
