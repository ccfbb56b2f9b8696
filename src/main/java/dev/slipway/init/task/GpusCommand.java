package dev.slipway.init.task;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.posix.Nvml;
import dev.slipway.init.topology.GpuSearch;
import java.io.IOException;

/** {@code slipway-init gpus}, which {@code kubectl slurm top} runs on each node. */
public final class GpusCommand {
  private GpusCommand() {}

  /** "POSITION UUID PERCENT USED_BYTES TOTAL_BYTES" for each; nothing without NVIDIA's driver. */
  public static String run(Environment env) {
    String library = GpuSearch.nvmlLibrary(env);
    if (library == null) {
      return "";
    }
    StringBuilder lines = new StringBuilder();
    try {
      for (Nvml.Load load : Nvml.loads(library)) {
        lines.append(
            load.position()
                + " "
                + load.uuid()
                + " "
                + load.percent()
                + " "
                + load.usedBytes()
                + " "
                + load.totalBytes()
                + "\n");
      }
    } catch (IOException e) {
      throw new InitFailure("NVML failed: " + e.getMessage());
    }
    return lines.toString();
  }
}
