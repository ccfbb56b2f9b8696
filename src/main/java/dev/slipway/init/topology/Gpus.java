package dev.slipway.init.topology;

import java.util.List;

/**
 * The GPUs that a mask's numbers count, in their order.
 *
 * @param onlyPermitted whether {@code all} leaves out those that a device cgroup hides
 * @param onNode all of them in any case
 */
public record Gpus(List<Gpu> all, boolean onlyPermitted, List<Gpu> onNode) {
  public static final Gpus NONE = new Gpus(List.of(), false, List.of());

  public boolean are(Gpu.Vendor vendor) {
    return !all.isEmpty() && all.get(0).vendor() == vendor;
  }
}
