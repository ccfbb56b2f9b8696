package dev.slipway.init.topology;

import java.util.List;

/**
 * The node's GPUs in PCI order.
 *
 * @param onlyPermitted whether the list leaves out those that a device cgroup hides
 */
public record Gpus(List<Gpu> all, boolean onlyPermitted) {
  public static final Gpus NONE = new Gpus(List.of(), false);

  public boolean are(Gpu.Vendor vendor) {
    return !all.isEmpty() && all.get(0).vendor() == vendor;
  }
}
