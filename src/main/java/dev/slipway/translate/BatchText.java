package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Mount;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.shell.Shell;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.translate.container.ContainerRuntime;
import dev.slipway.translate.container.ImageInspection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The script that sbatch is given: a header, the settings that its shell needs, and then constant
 * shell.
 */
final class BatchText {
  private static final String COMMON =
      Shell.script("shell/claim.sh")
          + Shell.script("shell/expand.sh")
          + Shell.script("batch/start.sh")
          + Shell.script("batch/variables.sh")
          + Shell.script("batch/without_init.sh");
  private static final String SCRIPT = Shell.script("batch/script.sh");
  private static final String TASKS =
      Shell.script("batch/visits.sh") + Shell.script("batch/launch.sh");
  private static final String RUN = "\"${slipway_part-start_job}\" \"$@\"\n";

  /** Directives of other schedulers, and of burst buffers, that sbatch reads too. */
  private static final Pattern FOREIGN_DIRECTIVE = Pattern.compile("#(PBS|BSUB|BB|BB_LUA|DW)\\s.*");

  private final StringBuilder text = new StringBuilder("#!/bin/bash\n");

  private BatchText(List<List<SbatchOption>> header) {
    for (int i = 0; i < header.size(); i++) {
      text.append(i == 0 ? "" : "#SBATCH hetjob\n");
      header.get(i).forEach(option -> text.append(option.directive()).append('\n'));
    }
  }

  /** The wrapper round a user's own script. */
  static String wrapping(
      SlurmJobSpec spec, BatchScript script, Precedence options, Site site, Preamble preamble) {
    BatchText batch = new BatchText(options.header());
    script
        .text()
        .lines()
        .takeWhile(line -> line.isBlank() || line.strip().startsWith("#"))
        .filter(FOREIGN_DIRECTIVE.asMatchPredicate())
        .forEach(line -> batch.text.append(line).append('\n'));
    batch.set("needs_init", spec.restart() == null && spec.build() == null ? "" : "1");
    batch.set(
        "working_dir",
        spec.runsPerElement() ? requireNonNullElse(SourceFolder.onNode(spec), "") : "");
    batch.set("checkpoint_signal", spec.checkpoint() == null ? "" : spec.checkpoint().signalName());
    return batch.common(spec, site, preamble).text + COMMON + build(spec) + SCRIPT + RUN;
  }

  /** The script of a job that has a command or roles. */
  static String launching(
      SlurmJobSpec spec,
      Precedence options,
      Site site,
      Preamble preamble,
      List<String> srunArgs,
      Set<String> secrets) {
    BatchText batch =
        new BatchText(options.header())
            .common(spec, site, preamble)
            .set(
                "working_dir",
                requireNonNullElse(
                    SourceFolder.onNode(spec),
                    requireNonNullElse(SourceFolder.workingDir(spec, site.directory()), ".")))
            .container(spec)
            .set("srun_args", srunArgs)
            .set("needs_init", "1");
    return batch.text
        + COMMON
        + build(spec)
        + TASKS
        + container(spec, site.runtime(), secrets.contains(ContainerRuntime.AUTH_FILE))
        + initContainers(spec, site, secrets)
        + RUN;
  }

  /** Each has a subshell, in which its own settings and functions take the place of the job's. */
  private static String initContainers(SlurmJobSpec job, Site site, Set<String> secrets) {
    StringBuilder text = new StringBuilder("run_init_containers() {\n:\n");
    List<SlurmJobSpec> specs = InitContainers.of(job);
    for (int i = 0; i < specs.size(); i++) {
      String name = InitContainers.name(i);
      boolean hasAuthFile = secrets.contains(name + "/" + ContainerRuntime.AUTH_FILE);
      text.append("(\n")
          .append(new BatchText(List.of()).container(specs.get(i)).text)
          .append(LateVariables.function(specs.get(i), none -> site.directory()))
          .append(container(specs.get(i), site.runtime(), hasAuthFile))
          .append(
              Shell.words(List.of("run_init_container", name, job.initContainers().get(i).name())))
          .append("\n) || exit\n");
    }
    return text.append("}\n").toString();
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

  private static String build(SlurmJobSpec spec) {
    return spec.build() == null ? "builds=\n" : Shell.script("batch/build.sh");
  }

  private BatchText container(SlurmJobSpec spec) {
    List<Mount> mounts = spec.mounts();
    return set("image", requireNonNullElse(spec.image(), ""))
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
                .toList());
  }

  private BatchText common(SlurmJobSpec spec, Site site, Preamble preamble) {
    // The jobs in a kept allocation each run them, and must find the login's environment.
    boolean keeps = spec.reserve() != null;
    text.append(preamble.variables());
    return set("state", site.directory().stateDir())
        .set("key", site.directory().key())
        .set("init", site.initDir())
        .set("per_element", spec.runsPerElement() ? "1" : "")
        .set("site_setup", keeps ? "" : site.rules().setup())
        .set("setup", keeps ? "" : preamble.setup())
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
