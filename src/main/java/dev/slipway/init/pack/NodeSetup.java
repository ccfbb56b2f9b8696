package dev.slipway.init.pack;

import static java.util.Objects.requireNonNull;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.job.Disk;
import dev.slipway.init.job.ElementFolder;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.task.Slot;
import dev.slipway.launch.JobSettings;
import dev.slipway.launch.PackSettings;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.pack.WorkerName;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Gives each element its variables, CPUs, GPUs and folder. */
public final class NodeSetup implements PackWorker.ElementSetup {
  private final JobDirectory job;
  private final PackSettings pack;
  private final boolean perElement;
  private final Environment worker;
  private final Disk disk;
  private final Map<Integer, ElementHost.Start> slots = new HashMap<>();

  private NodeSetup(JobDirectory job, JobSettings settings, Environment worker, Disk disk) {
    this.job = job;
    this.pack = requireNonNull(settings.packing());
    this.perElement = settings.perElement();
    this.worker = worker;
    this.disk = disk;
  }

  /** {@code slipway-init job-work RECORDS RANK}, as a task of an allocation's step. */
  public static void work(
      Launcher launcher, JobDirectory job, JobSettings settings, int rank, Disk disk) {
    Environment env = new Environment(launcher.environment());
    NodeSetup setup = new NodeSetup(job, settings, env, disk);
    WorkerName name =
        new WorkerName(
            env.number("SLURM_ARRAY_TASK_ID", 0, IndexSet.HIGHEST),
            env.number("SLIPWAY_ATTEMPT", 0, Integer.MAX_VALUE),
            rank);
    String node = env.text("SLURMD_NODENAME");
    try {
      new PackWorker(
              setup.pack, job.records(), name, node, disk, new LauncherElements(launcher), setup)
          .run();
    } catch (IOException e) {
      throw new InitFailure("the elements cannot go on", e);
    }
  }

  @Override
  public ElementHost.Start start(int slot, int index, int attempt, IndexSet all) {
    ElementHost.Start shared = slots.computeIfAbsent(slot, number -> ofSlot(number, all));
    Map<String, String> own = new LinkedHashMap<>();
    own.put("SLURM_ARRAY_TASK_ID", String.valueOf(index));
    own.put("SLIPWAY_ATTEMPT", String.valueOf(attempt));
    if (attempt > 0) {
      own.put("SLURM_RESTART_COUNT", String.valueOf(attempt));
    }
    for (PackSettings.Axis axis : pack.sweep()) {
      own.put(axis.name(), axis.valueAt(index));
    }
    if (perElement && pack.copiesSource()) {
      own.put("SLIPWAY_SOURCE", folder(index));
    }
    String directory = pack.subfolder() == null ? "" : folder(index) + pack.subfolder();
    if (!directory.isEmpty()) {
      own.put("PWD", directory);
    }
    Environment env = shared.env().with(own, List.of());
    return new ElementHost.Start(env.expand(pack.command()), env, directory, shared.cpus());
  }

  private ElementHost.Start ofSlot(int number, IndexSet all) {
    Slot slot = Slot.of(worker, pack, number);
    Map<String, String> array =
        Map.of(
            "SLURM_ARRAY_TASK_COUNT", String.valueOf(all.size()),
            "SLURM_ARRAY_TASK_MIN", String.valueOf(all.lowest()),
            "SLURM_ARRAY_TASK_MAX", String.valueOf(all.highest()));
    String cpus = slot.cpus().toString().replaceAll("[{},]", "");
    return new ElementHost.Start(List.of(), slot.env().with(array, List.of()), "", cpus);
  }

  /** It appears whole, and a later attempt finds it as it was left. */
  @Override
  public @Nullable Callable<?> makeFolder(int index) {
    String incoming = job.path() + "/.incoming." + index;
    return !perElement
        ? null
        : () -> {
          if (!disk.exists(folder(index))) {
            disk.remove(incoming);
            if (pack.copiesSource()) {
              disk.copyTree(job.source(), incoming);
            } else {
              disk.makeDirectories(incoming);
            }
            disk.rename(incoming, folder(index));
          }
          return true;
        };
  }

  @Override
  public @Nullable Callable<?> pruneFolder(int index) {
    return !perElement
        ? null
        : Executors.callable(() -> ElementFolder.prune(disk, folder(index), job.source()));
  }

  private String folder(int index) {
    return job.path() + "/" + index;
  }
}
