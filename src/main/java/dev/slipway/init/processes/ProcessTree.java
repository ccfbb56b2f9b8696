package dev.slipway.init.processes;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.init.input.SmallFile;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A process and its descendants, as /proc shows them.
 *
 * @param caught a bit for each signal that it has a handler for, the lowest for signal 1
 * @param ignored the same for those that it ignores
 * @param blocked and for those that its first thread blocks
 */
record ProcessTree(
    int pid,
    List<String> command,
    long caught,
    long ignored,
    long blocked,
    List<ProcessTree> children) {
  private static final int DEEPEST = 64;

  private record Status(int pid, long caught, long ignored, long blocked) {}

  boolean catches(int signal) {
    return (caught >>> (signal - 1) & 1) != 0;
  }

  boolean ignores(int signal) {
    return (ignored >>> (signal - 1) & 1) != 0;
  }

  /** Whether it or a descendant blocks the signal, as one does that reads it from a descriptor. */
  boolean anyBlocks(int signal) {
    boolean found = (blocked >>> (signal - 1) & 1) != 0;
    for (ProcessTree child : children) {
      found |= child.anyBlocks(signal);
    }
    return found;
  }

  boolean anyCatches(int signal) {
    boolean found = catches(signal);
    for (ProcessTree child : children) {
      found |= child.anyCatches(signal);
    }
    return found;
  }

  /** A process that cannot be read has no handlers and no children. */
  static ProcessTree read(int root) {
    File proc = new File("/proc");
    Map<Integer, List<Status>> byParent = new HashMap<>();
    Status top = new Status(root, 0, 0, 0);
    for (String name : requireNonNullElse(proc.list(), new String[0])) {
      String status =
          name.matches("[0-9]{1,9}") ? SmallFile.orEmpty(new File(proc, name + "/status")) : "";
      if (!status.isEmpty() && !field(status, "State").startsWith("Z")) {
        Status one =
            new Status(
                Integer.parseInt(name),
                Long.parseUnsignedLong(field(status, "SigCgt"), 16),
                Long.parseUnsignedLong(field(status, "SigIgn"), 16),
                Long.parseUnsignedLong(field(status, "SigBlk"), 16));
        byParent
            .computeIfAbsent(Integer.valueOf(field(status, "PPid")), any -> new ArrayList<>())
            .add(one);
        top = one.pid == root ? one : top;
      }
    }
    return grow(proc, top, byParent, 0);
  }

  private static ProcessTree grow(
      File proc, Status status, Map<Integer, List<Status>> byParent, int depth) {
    List<ProcessTree> children = new ArrayList<>();
    if (depth < DEEPEST) {
      for (Status child : byParent.getOrDefault(status.pid, List.of())) {
        children.add(grow(proc, child, byParent, depth + 1));
      }
    }
    List<String> command =
        List.of(SmallFile.orEmpty(new File(proc, status.pid + "/cmdline")).split("\0", -1));
    return new ProcessTree(
        status.pid, command, status.caught, status.ignored, status.blocked, children);
  }

  static String field(String status, String name) {
    int start = status.indexOf("\n" + name + ":");
    return start < 0 ? "0" : status.substring(start + name.length() + 2).split("\n", 2)[0].strip();
  }
}
