package dev.slipway.translate.container;

import dev.slipway.launch.Shell;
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
    String pulling =
        image.startsWith("/")
            ? ""
            : ImageReference.parse(image).variables() + Shell.script("container/registry.sh");
    return "program=%s auth_file=$secrets/%s\n".formatted(program, AUTH_FILE)
        + pulling
        + Shell.script("container/common.sh")
        + Shell.script("container/cache.sh")
        + Shell.script("container/" + shell);
  }
}
