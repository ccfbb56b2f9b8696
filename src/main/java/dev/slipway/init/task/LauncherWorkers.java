package dev.slipway.init.task;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.processes.Program;
import java.util.List;

/** How many workers torchrun, {@code accelerate launch} or DeepSpeed will start in one task. */
final class LauncherWorkers {
  private LauncherWorkers() {}

  /**
   * One where the command names no launcher. A shell's text is read as words too.
   *
   * @param gpus the task's, which is what the launchers go by where they are given no number
   */
  static int in(List<String> command, Environment env, int gpus, int cpus) {
    String text = String.join(" ", command);
    if (!text.contains("torch") && !text.contains("accelerate") && !text.contains("deepspeed")) {
      return 1;
    }
    List<String> words =
        List.of(String.join(" ", env.expand(command)).split("[\\s=;\"'\\\\]+", -1));
    int perGpu = Math.max(1, gpus);
    for (int i = 0; i < words.size(); i++) {
      String name = words.get(i);
      List<String> rest = words.subList(i + 1, words.size());
      if (!Program.namesLauncher(name) || name.endsWith("conda") || name.endsWith("mamba")) {
        continue;
      }
      if (name.contains("accelerate")) {
        int machines = count(value(rest, "--num-machines", "1"), env, 1);
        return Math.max(
            1, count(value(rest, "--num-processes", ""), env, perGpu * machines) / machines);
      }
      if (name.endsWith("deepspeed")) {
        return count(value(rest, "--num-gpus", ""), env, perGpu);
      }
      String workers = value(rest, "--nproc-per-node", env.text("PET_NPROC_PER_NODE"));
      boolean perCpu = workers.equals("cpu") || (workers.equals("auto") && gpus == 0);
      return workers.isEmpty() ? 1 : count(workers, env, perCpu ? cpus : perGpu);
    }
    return 1;
  }

  private static String value(List<String> words, String option, String otherwise) {
    for (int i = 0; i < words.size() - 1; i++) {
      if (words.get(i).replace('_', '-').equals(option)) {
        return words.get(i + 1);
      }
    }
    return otherwise;
  }

  private static int count(String word, Environment env, int otherwise) {
    long count =
        Numbers.orNone(word.startsWith("$") ? env.text(word.replaceAll("[${}]", "")) : word);
    return count > 0 && count <= Integer.MAX_VALUE ? (int) count : otherwise;
  }
}
