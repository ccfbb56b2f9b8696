package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Request;
import dev.slipway.api.Reserve;
import dev.slipway.api.Restart;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.run.JobDirectory;
import dev.slipway.shell.Shell;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The allocation that a job with {@code spec.reserve} keeps, as another job is to run in it.
 *
 * @param offered what the keeping job has asked of Slurm
 */
public record KeptAllocation(String name, Request offered, JobDirectory directory, String jobId) {
  /** What a job that only keeps an allocation has no use for. */
  private static final String NOT_FOR_A_RESERVE =
      "command args roles script image env envFrom workingDir files srunArgs setup binding"
          + " coordinator output array checkpoint restart watchdog nodeCheck source build allocation";

  /** Throws {@link InvalidJob} for the first fault of a job of either kind. */
  static void check(SlurmJobSpec spec) {
    if (spec.reserve() != null) {
      Validation.refuseFields(
          spec, "does not go with reserve: give it to the jobs that run there", NOT_FOR_A_RESERVE);
    }
    if (spec.allocation() == null) {
      return;
    }
    Validation.refuseFields(spec, "does not go with allocation: give a command", "script array");
    Restart restart = spec.restart();
    if (restart != null && (restart.spares() > 0 || restart.excludesSuspects())) {
      throw new InvalidJob(
          "spec.restart: spareNodes and excludeSuspectNodes need an allocation of the job's own");
    }
    for (SbatchOption option : SbatchOptions.parse(spec.request().sbatchArgs())) {
      if (RequestOptions.asksForGpus(option)) {
        throw new InvalidJob(
            "spec.sbatchArgs: a job in an allocation calls no sbatch; ask for GPUs with gpusPerNode");
      }
    }
  }

  /** A job that keeps an allocation runs as a script that never restarts. */
  static SlurmJobSpec asScript(SlurmJobSpec spec, String name, Site site) {
    Reserve reserve = spec.reserve();
    if (reserve == null) {
      return spec;
    }
    String script =
        "#!/bin/bash\nexec %s/\"$(uname -m)\"/bin/slipway-init job-keep %s %d\n"
            .formatted(
                Shell.quote(site.initDir()),
                Shell.quote(site.directory().records()),
                reserve.mostIdleSeconds());
    return spec.with(
        job -> {
          job.putObject("script").put("inline", script).put("fileName", name);
          job.putObject("restart").putArray("when");
        });
  }

  /** The record that has the gate put a job in this allocation's queue. */
  String record(Instant created) {
    return "key=%s\njobId=%s\ncreated=%d\n"
        .formatted(directory.key(), jobId, created.getEpochSecond());
  }

  /**
   * srun's options for a job that asks for this much. With none it has the whole allocation. Throws
   * {@link InvalidJob} if it asks for more than the allocation is known to have.
   */
  List<String> srunOptions(Request asked) {
    Demand all = Demand.of(offered);
    int nodes = (int) Math.min(requireNonNullElse(asked.tasks(), Integer.MAX_VALUE), all.nodes());
    nodes = requireNonNullElse(asked.nodes(), nodes);
    long tasks =
        asked.tasks() != null
            ? asked.tasks()
            : nodes * (asked.tasksPerNode() != null ? asked.tasksPerNode() : all.tasksPerNode());
    long perNode = (tasks + nodes - 1) / nodes;
    boolean whole = Boolean.TRUE.equals(offered.exclusive());
    boolean hasCpus = !whole && all.statesCpus();
    long cpus =
        asked.cpusPerTask() != null
            ? asked.cpusPerTask()
            : Math.max(1, all.cpusPerNode() / perNode);
    Demand own = Demand.of(asked);
    long gpus = Math.max(own.gpusPerNode(), perNode * requireNonNullElse(asked.gpusPerTask(), 0));
    within("nodes", nodes, all.nodes());
    within("CPUs on a node", hasCpus ? perNode * cpus : 0, all.cpusPerNode());
    within("GPUs on a node", whole ? 0 : gpus, all.gpusPerNode());
    within(
        "MiB on a node",
        all.mebibytesPerNode() == 0 ? 0 : own.mebibytesPerNode(),
        all.mebibytesPerNode());
    long limit = PackedArray.seconds("timeLimit", offered.timeLimit());
    within(
        "seconds",
        limit == 0 ? 0 : PackedArray.seconds("spec.timeLimit", asked.timeLimit()),
        limit);

    List<String> options = new ArrayList<>();
    if (asked.nodes() != null || asked.tasks() != null || asked.tasksPerNode() != null) {
      options.addAll(
          List.of("--nodes=" + nodes, "--ntasks=" + tasks, "--ntasks-per-node=" + perNode));
    }
    if (asked.cpusPerTask() != null || (hasCpus && !options.isEmpty())) {
      options.add("--cpus-per-task=" + cpus);
    }
    RequestOptions.ofFields(asked, "spec.").stream()
        .filter(option -> option.name().matches("gpus-per-.*|mem.*"))
        .forEach(option -> options.add(option.argument()));
    return options;
  }

  private void within(String what, long asked, long has) {
    if (asked > has) {
      throw new InvalidJob(
          "The job asks for %d %s, and the allocation \"%s\" has %d."
              .formatted(asked, what, name, has));
    }
  }
}
