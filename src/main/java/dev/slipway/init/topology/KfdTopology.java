package dev.slipway.init.topology;

import dev.slipway.init.input.Numbers;
import dev.slipway.init.input.SmallFile;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * AMD's GPUs as ROCm counts them: in the order of the kernel driver's nodes, with one for each
 * partition.
 *
 * @param hidesSome whether a device cgroup keeps a node from being read, as it does for ROCm
 */
record KfdTopology(List<Node> nodes, boolean hidesSome) {

  /** The address is that of the whole card. */
  record Node(String pciAddress, List<String> names) {}

  static KfdTopology read(File root) {
    List<Node> nodes = new ArrayList<>();
    boolean hidesSome = false;
    for (int number = 0; ; number++) {
      File node = new File(root, "sys/class/kfd/kfd/topology/nodes/" + number);
      if (!node.isDirectory()) {
        return new KfdTopology(nodes, hidesSome);
      }
      Map<String, String> properties = properties(new File(node, "properties"));
      hidesSome |= properties.isEmpty();
      if (Numbers.orNone(properties.getOrDefault("simd_count", "0")) > 0) {
        nodes.add(new Node(address(properties), names(properties)));
      }
    }
  }

  private static Map<String, String> properties(File file) {
    Map<String, String> properties = new HashMap<>();
    for (String line : SmallFile.orEmpty(file).split("\n", -1)) {
      int space = line.indexOf(' ');
      if (space > 0) {
        properties.put(line.substring(0, space), line.substring(space + 1));
      }
    }
    return properties;
  }

  /** A partition has its number in the bits of the PCI function. */
  private static String address(Map<String, String> properties) {
    long domain = Long.parseLong(properties.getOrDefault("domain", "0"));
    long location = Long.parseLong(properties.getOrDefault("location_id", "0"));
    return hex(domain, 4) + ":" + hex(location >> 8, 2) + ":" + hex((location >> 3) & 31, 2) + ".0";
  }

  private static List<String> names(Map<String, String> properties) {
    long id = Long.parseUnsignedLong(properties.getOrDefault("unique_id", "0"));
    return id == 0 ? List.of() : List.of("GPU-" + hex(id, 16));
  }

  private static String hex(long number, int digits) {
    String text = Long.toHexString(number);
    return "0".repeat(Math.max(0, digits - text.length())) + text;
  }
}
