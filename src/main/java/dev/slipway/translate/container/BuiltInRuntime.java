package dev.slipway.translate.container;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The runtimes that Slipway drives itself, in the order that {@code auto} prefers: Pyxis is there
 * only if a site chose it, whereas Podman comes with many distributions, set up or not.
 */
enum BuiltInRuntime implements ContainerRuntime {
  Pyxis("pyxis", "pyxis.sh"),
  Apptainer("apptainer", "apptainer.sh"),
  Singularity("singularity", "apptainer.sh"),
  Charliecloud("ch-run", "charliecloud.sh"),
  PodmanHpc("podman-hpc", "podman-hpc.sh"),
  Podman("podman", "podman.sh");

  private final String program;
  private final String shell;

  BuiltInRuntime(String program, String shell) {
    this.program = program;
    this.shell = shell;
  }

  @Override
  public @Nullable String lacksOfAPod() {
    return this == Pyxis || this == Charliecloud
        ? "a host name of its own, though HOSTNAME has it"
        : null;
  }

  @Override
  public boolean isAmong(Collection<String> programs) {
    return programs.contains(program);
  }

  @Override
  public String script(String image, boolean withPullSecret) {
    String settings = "program=" + program;
    List<String> files = new ArrayList<>(List.of("cache.sh"));
    if (!image.startsWith("/")) {
      settings += " " + ImageReference.parse(image).variables();
      files.add("registry.sh");
    }
    files.addAll(this == PodmanHpc ? List.of(Podman.shell, shell) : List.of(shell));
    return RuntimeScript.of(settings, files.toArray(String[]::new));
  }
}
