package dev.slipway.init.processes;

import java.util.List;
import java.util.Set;

/** What a process is, as far as its command line tells and its signals depend on it. */
public enum Program {
  SHELL,
  /** Starts the workers. It may catch a signal, but only to end them and their helpers. */
  LAUNCHER,
  /** It catches USR2 for its own threads. */
  JVM,
  OTHER;

  private static final Set<String> SHELLS =
      Set.of("sh", "bash", "dash", "ash", "ksh", "zsh", "csh", "tcsh");
  private static final Set<String> LAUNCHERS =
      Set.of(
          "torchrun",
          "torch.distributed.run",
          "torch.distributed.launch",
          "accelerate",
          "accelerate-launch",
          "accelerate.commands.launch",
          "deepspeed",
          "deepspeed.launcher.launch",
          "conda",
          "mamba",
          "micromamba");

  static Program of(List<String> command) {
    String name = baseName(command.get(0));
    if (SHELLS.contains(name)) {
      return SHELL;
    }
    if (name.equals("java")) {
      return JVM;
    }
    // Python's first word that is no option is its script, or the module of -m.
    if (name.startsWith("python")) {
      name =
          baseName(
              command.stream()
                  .skip(1)
                  .filter(word -> !word.startsWith("-"))
                  .findFirst()
                  .orElse(""));
    }
    return LAUNCHERS.contains(name) ? LAUNCHER : OTHER;
  }

  /** Whether the word names a launcher, as a program or as a Python module. */
  public static boolean namesLauncher(String word) {
    return LAUNCHERS.contains(baseName(word));
  }

  boolean wraps() {
    return this == SHELL || this == LAUNCHER;
  }

  static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
