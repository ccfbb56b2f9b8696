package dev.slipway.translate.container;

import static java.util.stream.Collectors.joining;

import dev.slipway.shell.Shell;
import java.util.stream.Stream;

/** Puts a runtime's shell files together with its settings. */
final class RuntimeScript {
  private RuntimeScript() {}

  /** The settings are local, so that a job's {@code setup} may use the same names. */
  static String of(String settings, String... files) {
    return Shell.script("shell/host_software.sh")
        + Shell.script("shell/remove_trees.sh")
        + Stream.concat(Stream.of("common.sh"), Stream.of(files))
            .map(file -> Shell.script("container/" + file))
            .collect(joining())
        + "prepare_container() { local %s auth_file=$secrets/%s; prepare_runtime; }\n"
            .formatted(settings, ContainerRuntime.AUTH_FILE);
  }
}
