package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.slipway.api.Mount;
import dev.slipway.api.NodeCheck;
import dev.slipway.api.Restart;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.shell.Shell;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.ControllerError;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.translate.container.ContainerRuntime;
import dev.slipway.translate.container.ImageInspection;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The script that sbatch is given: a header, the job's settings, and then constant shell. */
final class BatchText {
  private static final String ATTEMPT =
      Shell.script("shell/claim.sh")
          + Shell.script("shell/refresh.sh")
          + Shell.script("batch/attempt.sh")
          + Shell.script("shell/expand.sh")
          + Shell.script("batch/variables.sh")
          + Shell.script("batch/records.sh")
          + Shell.script("batch/controller.sh");
  private static final String WRAPPER = Shell.script("batch/script.sh");
  private static final String LAUNCH =
      Shell.script("batch/nodes.sh")
          + Shell.script("batch/sentinels.sh")
          + Shell.script("batch/launch.sh");
  private static final String TASKS = Shell.script("batch/tasks.sh");

  /** Directives of other schedulers, and of burst buffers, that sbatch reads too. */
  private static final Pattern FOREIGN_DIRECTIVE = Pattern.compile("#(PBS|BSUB|BB|BB_LUA|DW)\\s.*");

  /** A step's tasks are no children of the script, whose own CPU time would then mislead. */
  private static final Pattern STARTS_STEPS =
      Pattern.compile("(?m)^[^#\n]*\\b(srun|mpirun|mpiexec)\\b");

  private final StringBuilder text = new StringBuilder("#!/bin/bash\n");

  private BatchText(List<List<SbatchOption>> header) {
    for (int i = 0; i < header.size(); i++) {
      text.append(i == 0 ? "" : "#SBATCH hetjob\n");
      header.get(i).forEach(option -> text.append(option.directive()).append('\n'));
    }
  }

  /** The wrapper round a user's own script. */
  static String wrapping(BatchScript script, Precedence options, Site site, Preamble preamble) {
    BatchText batch = new BatchText(options.header());
    script
        .text()
        .lines()
        .takeWhile(line -> line.isBlank() || line.strip().startsWith("#"))
        .filter(FOREIGN_DIRECTIVE.asMatchPredicate())
        .forEach(line -> batch.text.append(line).append('\n'));
    batch.set("counts_cpu", STARTS_STEPS.matcher(script.text()).find() ? "0" : "1");
    return batch.common(site, preamble).text + ATTEMPT + WRAPPER;
  }

  /** The script of a job that has a command or roles. */
  static String launching(
      SlurmJobSpec spec,
      Precedence options,
      Site site,
      Preamble preamble,
      List<String> srunArgs,
      @Nullable SpareNodes spares,
      boolean hasAuthFile) {
    List<Mount> mounts = spec.mounts();
    BatchText batch =
        new BatchText(options.header())
            .common(site, preamble)
            .set(
                "working_dir",
                requireNonNullElse(SourceFolder.workingDir(spec, site.directory()), ""))
            .set("image", requireNonNullElse(spec.image(), ""))
            .set("mount_sources", mounts.stream().map(Mount::path).toList())
            .set(
                "mount_targets",
                mounts.stream()
                    .map(mount -> requireNonNullElse(mount.mountPath(), mount.path()))
                    .toList())
            .set(
                "mount_modes",
                mounts.stream()
                    .map(mount -> Boolean.TRUE.equals(mount.readOnly()) ? "ro" : "rw")
                    .toList())
            .set("srun_args", srunArgs)
            .set(
                "first_log",
                spec.roles().isEmpty()
                    ? "rank-0.log"
                    : "rank-0." + spec.roles().get(0).name() + ".log")
            .set(
                "checkpoint_signal",
                spec.checkpoint() == null ? "" : spec.checkpoint().signalName())
            .healing(spec, options, spares);
    return batch.text + ATTEMPT + LAUNCH + container(spec, site.runtime(), hasAuthFile) + TASKS;
  }

  private static String container(
      SlurmJobSpec spec, @Nullable ContainerRuntime runtime, boolean hasAuthFile) {
    if (spec.image() == null) {
      return "";
    }
    if (runtime == null) {
      throw new InvalidJob(
          "spec.image: no container runtime was found on the cluster; name one in the SlurmCluster's spec.runtime");
    }
    return runtime.script(spec.image(), hasAuthFile)
        + Volumes.script(spec)
        + ImageInspection.script(spec, spec.image(), runtime);
  }

  private BatchText healing(SlurmJobSpec spec, Precedence options, @Nullable SpareNodes spares) {
    Restart restart = requireNonNullElse(spec.restart(), new Restart(List.of(), 0));
    NodeCheck check = spec.nodeCheck();
    String inPlace = restart.keepsAllocation() ? "1" : "";
    return set(
            "restart_policy",
            List.of(
                "restartWhen=" + commas(restart.when()),
                "restartLimit=" + restart.most(),
                "neverOnExitCodes=" + commas(restart.neverOnExitCodes()),
                "inPlace=" + inPlace,
                "spareNodes=" + restart.spares(),
                "excludeSuspects=" + (restart.excludesSuspects() ? "1" : "")))
        .set("in_place", inPlace)
        .set("node_count", spares == null ? "" : String.valueOf(spares.nodes()))
        .set("task_count", spares == null ? "" : String.valueOf(spares.tasks()))
        .set(
            "own_exclusion",
            requireNonNullElse(RequestOptions.valueOf(options.effective(), "exclude"), ""))
        .set("node_check", check == null ? List.of() : check.command())
        .set("node_check_seconds", check == null ? "" : String.valueOf(check.seconds()));
  }

  private static String commas(List<?> values) {
    return values.stream().map(String::valueOf).collect(joining(","));
  }

  private BatchText common(Site site, Preamble preamble) {
    text.append(preamble.variables());
    return set("state", site.directory().stateDir())
        .set("key", site.directory().key())
        .set("init", site.initDir())
        .set("slurm_cluster", site.cluster().required() ? site.cluster().name() : "")
        .set("passing_errors", ControllerError.allPhrases())
        .set("site_setup", site.rules().setup())
        .set("setup", preamble.setup())
        .set("lost_setup", requireNonNullElse(preamble.lostSetup(), ""));
  }

  private BatchText set(String name, String value) {
    text.append(name).append('=').append(Shell.quote(value)).append('\n');
    return this;
  }

  private BatchText set(String name, List<String> values) {
    text.append(name).append("=(").append(Shell.words(values)).append(")\n");
    return this;
  }
}
