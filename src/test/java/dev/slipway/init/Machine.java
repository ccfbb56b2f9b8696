package dev.slipway.init;

import dev.slipway.init.binding.TaskBinding;
import dev.slipway.init.input.Options;
import dev.slipway.init.topology.CpuList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** The /sys and /proc of a made-up node, for --sysroot. */
public final class Machine {
  public static final String NVIDIA = "0x10de";
  public static final String AMD = "0x1002";
  public static final String INTEL = "0x8086";

  private final Path root;
  private final int cores;
  private final int coresPerNode;
  private final int threads;
  private final boolean sideBySide;
  private int devices;

  /** Siblings are numbered side by side (0-1, 2-3), or else n, n + cores, and so on. */
  public Machine(Path root, int numaNodes, int coresPerNode, int threads, boolean sideBySide) {
    this.root = root;
    this.cores = numaNodes * coresPerNode;
    this.coresPerNode = coresPerNode;
    this.threads = threads;
    this.sideBySide = sideBySide;
    for (int core = 0; core < cores; core++) {
      for (int cpu : cores(core, core).stream().toArray()) {
        String topology = "sys/devices/system/cpu/cpu" + cpu + "/topology/";
        write(topology + "thread_siblings_list", CpuList.format(cores(core, core)));
        write(topology + "thread_siblings", mask(cores(core, core)))
            .write(topology + "core_id", "" + core);
      }
    }
    for (int node = 0; node <= numaNodes; node++) { // the last has memory and no CPUs
      write("sys/devices/system/node/node" + node + "/cpulist", CpuList.format(numaNode(node)));
      write("sys/devices/system/node/node" + node + "/cpumap", mask(numaNode(node)));
    }
    write("sys/devices/system/cpu/online", CpuList.format(cores(0, cores)));
    device("0x030000", "0x1a03", 0); // a management controller's display
    allow(cores(0, cores - 1));
  }

  /** The kernel's other spelling of a set, which is the one that hwloc reads. */
  private String mask(BitSet cpus) {
    List<String> words = new ArrayList<>();
    for (int first = 0; first < cores * threads; first += 32) {
      words.add(
          0,
          String.format("%08x", cpus.get(first, first + 32).stream().map(bit -> 1 << bit).sum()));
    }
    return String.join(",", words);
  }

  /** The CPUs of a range of cores. */
  public BitSet cores(int first, int last) {
    BitSet cpus = new BitSet();
    for (int core = first; core <= Math.min(last, cores - 1); core++) {
      for (int thread = 0; thread < threads; thread++) {
        cpus.set(sideBySide ? core * threads + thread : core + thread * cores);
      }
    }
    return cpus;
  }

  public BitSet numaNode(int node) {
    return node < 0 ? new BitSet() : cores(node * coresPerNode, (node + 1) * coresPerNode - 1);
  }

  public Machine allow(BitSet cpus) {
    return write("proc/self/status", "Name:\tx\nCpus_allowed_list:\t" + CpuList.format(cpus));
  }

  /** Adds a GPU on each of these NUMA nodes. NVIDIA's are called GPU-u0, GPU-u1, and so on. */
  public Machine gpus(String vendor, int... numaNodes) {
    for (int i = 0; i < numaNodes.length; i++) {
      String address =
          device(vendor.equals(NVIDIA) ? "0x030200" : "0x038000", vendor, numaNodes[i]);
      write(
          "proc/driver/nvidia/gpus/" + address + "/information",
          "Model: x\nGPU UUID: \t GPU-u" + i);
      device("0x068000", vendor, 0); // a switch
    }
    return this;
  }

  private String device(String type, String vendor, int node) {
    String address = String.format("0000:%02x:00.0", ++devices);
    String directory = "sys/bus/pci/devices/" + address + "/";
    write(directory + "class", type).write(directory + "vendor", vendor);
    write(directory + "numa_node", "" + node);
    write(directory + "local_cpulist", CpuList.format(node < 0 ? cores(0, cores) : numaNode(node)));
    return address;
  }

  public Machine write(String path, String text) {
    try {
      Files.createDirectories(root.resolve(path).getParent());
      Files.writeString(root.resolve(path), text + "\n");
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a task is bound to, and what it is warned of. */
  public record Bound(
      BitSet cpus,
      List<String> gpus,
      Map<String, String> variables,
      int localRank,
      List<String> warnings,
      TaskBinding.Visitor visitor) {}

  public Bound bind(int localRank, int tasks, String options, String... variables) {
    Step step = Step.onOneNode(tasks);
    List<String> words = new ArrayList<>(List.of("--sysroot", root.toString()));
    words.addAll(options.isEmpty() ? List.of() : List.of(options.split(" ")));
    List<String> warnings = new ArrayList<>();
    TaskBinding binding =
        TaskBinding.of(
            new Options(words, "/"),
            step.task(localRank),
            step.environment(localRank, variables),
            warnings);
    return new Bound(
        binding.cpus(),
        binding.gpus(),
        binding.variables(),
        binding.localRank(),
        warnings,
        binding.visitor());
  }
}
