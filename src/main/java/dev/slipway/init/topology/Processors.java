package dev.slipway.init.topology;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.input.SmallFile;
import dev.slipway.init.posix.Affinity;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The CPUs that the task may use, as /proc and /sys describe them. */
public final class Processors {
  private final File root;
  private final BitSet allowed;
  private final Map<Integer, BitSet> numaNodes = new TreeMap<>();
  private final Map<Integer, String[]> distances = new HashMap<>();

  /** Reads under {@code sysroot}, or the real files if there is none. */
  public Processors(@Nullable File sysroot) {
    root = sysroot == null ? new File("/") : sysroot;
    allowed = readAllowed(sysroot != null);
  }

  private BitSet readAllowed(boolean onlyFromFile) {
    File status = new File(root, "proc/self/status");
    for (String line : SmallFile.orEmpty(status).split("\n", -1)) {
      if (line.startsWith("Cpus_allowed_list:")) {
        BitSet cpus = CpuList.parse(status.getPath(), line.substring(line.indexOf(':') + 1).trim());
        if (!cpus.isEmpty()) {
          return cpus;
        }
      }
    }
    if (onlyFromFile) {
      throw InitFailure.of("--sysroot", root.getPath(), "no Cpus_allowed_list in proc/self/status");
    }
    try {
      return Affinity.get();
    } catch (IOException e) {
      throw new InitFailure("cannot learn which CPUs are allowed", e);
    }
  }

  public BitSet allowed() {
    return allowed;
  }

  /** The allowed cores, NUMA node by NUMA node. Without /sys each CPU is taken for a core. */
  public List<Core> cores() {
    readNumaNodes();
    List<Core> cores = new ArrayList<>();
    BitSet left = (BitSet) allowed.clone();
    for (Map.Entry<Integer, BitSet> node : numaNodes.entrySet()) {
      takeCores(left, node.getValue(), node.getKey(), cores);
    }
    takeCores(left, allowed, -1, cores);
    return cores;
  }

  private void takeCores(BitSet left, BitSet from, int numaNode, List<Core> cores) {
    for (int cpu = from.nextSetBit(0); cpu >= 0; cpu = from.nextSetBit(cpu + 1)) {
      if (left.get(cpu)) {
        BitSet threads = list("cpu/cpu" + cpu + "/topology/thread_siblings_list");
        if (threads.isEmpty()) {
          threads = list("cpu/cpu" + cpu + "/topology/core_cpus_list");
        }
        threads.set(cpu);
        threads.and(left);
        left.andNot(threads);
        cores.add(new Core(threads, numaNode));
      }
    }
  }

  private void readNumaNodes() {
    String[] names = system("node").list();
    for (String name : names == null ? new String[0] : names) {
      long number = name.startsWith("node") ? Numbers.orNone(name.substring(4)) : -1;
      if (number >= 0) {
        numaNodes.put((int) number, list("node/" + name + "/cpulist"));
      }
    }
  }

  /**
   * Orders NUMA nodes by how far they are from {@code from}. Where the firmware calls them equal,
   * those whose numbers differ in the lowest bits are nearest: they share a die or a socket.
   */
  public long distance(int from, int to) {
    String[] row = distances.get(from);
    if (row == null) {
      row = SmallFile.orEmpty(system("node/node" + from + "/distance")).split(" ", -1);
      distances.put(from, row);
    }
    int column = new ArrayList<>(numaNodes.keySet()).indexOf(to);
    long reported = column >= 0 && column < row.length ? Numbers.orNone(row[column]) : -1;
    return (reported << 32) + Integer.toUnsignedLong(from ^ to);
  }

  private BitSet list(String path) {
    return CpuList.parse(system(path).getPath(), SmallFile.orEmpty(system(path)));
  }

  private File system(String path) {
    return new File(root, "sys/devices/system/" + path);
  }
}
