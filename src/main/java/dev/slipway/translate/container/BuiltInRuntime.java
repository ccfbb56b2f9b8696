package dev.slipway.translate.container;

import java.util.Collection;

/**
 * The runtimes that Slipway drives itself, in the order that {@code auto} prefers: Pyxis is there
 * only if a site chose it, whereas Podman comes with many distributions, set up or not.
 */
enum BuiltInRuntime implements ContainerRuntime {
  Pyxis("pyxis", "pyxis.sh"),
  Apptainer("apptainer", "apptainer.sh"),
  Singularity("singularity", "apptainer.sh"),
  Charliecloud("ch-run", "charliecloud.sh"),
  Podman("podman", "podman.sh");

  private final String program;
  private final String shell;

  BuiltInRuntime(String program, String shell) {
    this.program = program;
    this.shell = shell;
  }

  boolean isAmong(Collection<String> programs) {
    return programs.contains(program);
  }

  @Override
  public String script(String image, boolean withPullSecret) {
    String settings = "program=" + program;
    if (image.startsWith("/")) {
      return RuntimeScript.of(settings, "cache.sh", shell);
    }
    settings += " " + ImageReference.parse(image).variables();
    return RuntimeScript.of(settings, "registry.sh", "cache.sh", shell);
  }
}
