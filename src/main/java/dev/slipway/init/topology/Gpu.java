package dev.slipway.init.topology;

import java.util.BitSet;
import java.util.List;

/**
 * A physical GPU.
 *
 * @param names what a mask may call it besides its number: its UUID and its MIG instances'
 * @param near the CPUs next to it; empty if unknown
 */
public record Gpu(Vendor vendor, String pciAddress, List<String> names, BitSet near) {
  /** In the order of preference, where a node has several. */
  public enum Vendor {
    NVIDIA,
    AMD,
    INTEL
  }
}
